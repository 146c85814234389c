package dev.weft.ucx;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.FabricException;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class UcxSettingsTest {
    @TempDir
    Path folder;

    @Test
    void eachSourceOverrulesThoseBeforeItButNoneBringsBackTheHooks() throws IOException {
        Path file = Files.writeString(folder.resolve("ucx.conf"), """
                ; a comment
                UCX_KEEPALIVE_INTERVAL = 5s # and another
                UCX_IB_SL=1
                UCX_TLS=tcp
                UCX_MEM_EVENTS=y
                """);
        Map<String, String> environment = Map.of("UCX_IB_SL", "2", "UCX_TLS", "ud", "UCX_MEM_MALLOC_HOOKS", "y");

        assertThat(UcxSettings.of(settings(Map.of("ucx.config", file, "ucx.tls", "rc")), environment, false))
                .containsAllEntriesOf(Map.of(
                        "UCX_KEEPALIVE_INTERVAL",
                        "5s",
                        "UCX_TLS",
                        "rc",
                        "UCX_MEM_EVENTS",
                        "n",
                        "UCX_MEM_MALLOC_HOOKS",
                        "n"))
                .doesNotContainKeys("UCX_IB_SL", "UCX_NET_DEVICES");
    }

    @Test
    void loopbackOverrulesTheDevices() {
        assertThat(UcxSettings.of(settings(Map.of("ucx.devices", "eth0")), Map.of(), true))
                .containsEntry("UCX_NET_DEVICES", "lo");
    }

    @Test
    void fileThatIsNoTextIsRefusedByName() throws IOException {
        for (Path bad :
                List.of(folder, folder.resolve("absent"), Files.write(folder.resolve("binary"), new byte[] {-1}))) {
            assertThatThrownBy(() -> UcxSettings.of(settings(Map.of("ucx.config", bad)), Map.of(), false))
                    .isInstanceOf(FabricException.class)
                    .hasMessageContaining(bad.toString());
        }
    }

    private static Settings settings(Map<String, ?> configuration) {
        return new Settings(configuration, _ -> null, Map.of());
    }
}
