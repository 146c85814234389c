package dev.weft.libfabric;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SharedVariablesTest {
    @Test
    void libraryGetsOnlyTheFoldersThatHoldItsProviders(@TempDir Path ofJars, @TempDir Path ofC) throws IOException {
        Files.createFile(ofJars.resolve("mine.jar"));
        Files.createFile(ofC.resolve("libmine-fi.so"));
        assertThat(pathFor(ofJars + ":/no/such")).isNull();
        assertThat(pathFor("@" + ofJars + ":" + ofC)).isEqualTo("@" + ofC);
        assertThat(pathFor("+/opt/libx-fi.so:" + ofJars)).isEqualTo("+/opt/libx-fi.so");
    }

    private static @Nullable String pathFor(String path) {
        return SharedVariables.forLibrary(Map.of("FI_PROVIDER_PATH", path)).get("FI_PROVIDER_PATH");
    }
}
