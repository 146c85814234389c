package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.control.ControlClient;
import dev.weft.control.WeftProcess;
import dev.weft.spi.Closing;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** The socket and its folder. */
@Timeout(90)
class ControlSocketIT {
    @TempDir
    Path folder;

    @Test
    void eachWeftOfAJvmHasAPrivateSocketThatCanBeTurnedOff() throws Exception {
        long pid = ProcessHandle.current().pid();
        try (Steered first = new Steered(folder);
                Steered second = new Steered(folder, "udp")) {
            ControlClient client = first.client;
            assertThat(client.processes()).extracting(WeftProcess::id).containsExactly("" + pid, pid + ".2");
            assertThat(modeOf(client.directory())).isEqualTo("rwx------");
            assertThat(modeOf(first.process.socket())).isEqualTo("rw-------");
            assertThat(client.run(List.of("" + pid, "status"), folder).text()).contains("\nudp ");
            assertThat(client.run(List.of(pid + ".2", "status"), folder).text()).doesNotContain("\nudp ");
            assertThat(client.run(List.of("all", "uninstall", "udp"), folder)).satisfies(answer -> {
                assertThat(answer.status()).isOne();
                assertThat(answer.text())
                        .contains(pid + ": uninstalled dev.weft.udp", pid + ".2: failed: no installed");
            });

            Files.delete(first.process.socket());
            Instance.await(() -> Files.exists(first.process.socket()));
            assertThat(first.text("param control.socket off")).contains("'off'");
            Instance.await(() -> client.processes().size() == 1);
            assertThat(client.find("" + pid)).isEqualTo(second.process);
            assertThat(first.ask("status").text()).endsWith("it has ended, or no longer listens");
            first.instance.set("control.socket", "on");
            Instance.await(() -> client.processes().size() == 2);
        }
        assertThat(folder.resolve("run")).isEmptyDirectory();
    }

    @Test
    void folderThatIsNotTheUsersAloneIsRefusedByBothSides() throws Exception {
        Map<Path, String> objections = new LinkedHashMap<>();
        Path target = folderWith("target", "rwx------");
        objections.put(Files.createSymbolicLink(folder.resolve("link"), target), " is a link");
        objections.put(folderWith("open", "rwxr-x---"), " is open to others (rwxr-x---)");
        objections.put(Files.createFile(folder.resolve("file")), " is no folder");
        if (Files.getAttribute(folder, "unix:uid").equals(0)) {
            objections.put(
                    Files.setAttribute(folderWith("theirs", "rwx------"), "unix:uid", 54_321),
                    " belongs to another user");
        }
        try (Warnings warnings = new Warnings();
                Instance weft = Instance.basic()) {
            for (Map.Entry<Path, String> each : objections.entrySet()) {
                weft.set("control.directory", each.getKey().toString());
                assertThat(warnings.next()).contains(each.getKey() + each.getValue(), "FI_CONTROL_DIRECTORY");
                assertThatThrownBy(new ControlClient(each.getKey(), Duration.ZERO, Duration.ZERO)::processes)
                        .hasMessageContaining(each.getKey() + each.getValue());
            }
        }
        assertThat(target).isEmptyDirectory();
        assertThat(folder.resolve("open")).isEmptyDirectory();
    }

    @Test
    void stuckAndFloodingClientsHoldUpNobody() throws Exception {
        List<SocketChannel> silent = new ArrayList<>();
        try (Steered weft = new Steered(folder)) {
            for (int i = 0; i < 100; i++) {
                silent.add(greeted(weft.process));
            }
            assertThat(silent.getFirst().read(ByteBuffer.allocate(1)))
                    .as("the oldest is dropped")
                    .isEqualTo(-1);
            try (SocketChannel endless = greeted(weft.process)) {
                assertThatThrownBy(() -> Channels.newOutputStream(endless).write(new byte[8 << 20]))
                        .isInstanceOf(IOException.class);
            }
            for (String garbage : List.of("", "hello", "{}", "{\"words\":[null],\"folder\":\"/\"}", "[".repeat(9000))) {
                try (SocketChannel channel = greeted(weft.process)) {
                    channel.write(StandardCharsets.UTF_8.encode(garbage + "\n"));
                    assertThat(new String(Channels.newInputStream(channel).readAllBytes(), StandardCharsets.UTF_8))
                            .contains("\"status\":2", "what was sent is no request");
                }
            }
            assertThat(weft.text("status")).contains("no endpoint is open");
        } finally {
            silent.forEach(Closing::quietly);
        }
    }

    @Test
    void uninstalledBundleLeavesNothingBehind() throws Exception {
        MBeanServer server = ManagementFactory.getPlatformMBeanServer();
        Leftovers.now();
        long threads = Leftovers.threads("weft-control");
        try (Steered weft = new Steered(folder)) {
            weft.text("param hook noop@udp");
            ObjectName bean = ControlVerbsIT.beanWith(server, "noop@udp");
            WeakReference<ClassLoader> loader = weft.instance.loader("dev.weft.control");
            weft.instance.weft.uninstall("dev.weft.control");

            assertThat(server.isRegistered(bean)).isFalse();
            assertThat(weft.client.directory()).isEmptyDirectory();
            assertThat(Leftovers.threads("weft-control")).isEqualTo(threads);
            Instance.awaitCollected(List.of(loader));
        }
    }

    private Path folderWith(String name, String mode) throws IOException {
        return Files.setPosixFilePermissions(
                Files.createDirectory(folder.resolve(name)), PosixFilePermissions.fromString(mode));
    }

    private static String modeOf(Path path) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(path));
    }

    private static SocketChannel greeted(WeftProcess process) throws IOException {
        SocketChannel channel = SocketChannel.open(UnixDomainSocketAddress.of(process.socket()));
        channel.read(ByteBuffer.allocate(100));
        return channel;
    }
}
