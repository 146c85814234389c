package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** shm under what containers impose. */
@Timeout(120)
class ContainersIT {
    @Test
    void processesWithTheSameIdShareAFolderAndNeitherRemovesTheOthersFiles(@TempDir Path shared) throws Exception {
        String option = "-Dweft.shm.directory=" + shared;
        try (Child first = contained("--pid", "true", "all to all", option);
                Child second = contained("--pid", "true", "all to all", option)) {
            List<String> addresses = List.of(first.readLine(), second.readLine());
            assertThat(addresses).doesNotHaveDuplicates();
            try (Child sweeper = contained("--pid", "true", "idle", option)) {
                assertThat(sweeper.finish().status()).isZero();
            }
            for (Child each : List.of(first, second)) {
                each.writeLine(String.join(" ", addresses));
            }
            assertThat(List.of(first.readLine(), second.readLine())).containsOnly("done");
        }
    }

    @Test
    void folderWithTooLittleSpaceIsAnErrorThatGivesTheSizeNeeded(@TempDir Path shared) throws Exception {
        String mount = "mount -t tmpfs -o size=256k none '" + shared + "'";
        try (Child cramped = contained("--mount", mount, "send to itself", "-Dweft.shm.directory=" + shared)) {
            cramped.readAddress();
            assertThat(cramped.readLine())
                    .startsWith("NO_MEMORY")
                    .contains(shared.toString())
                    .containsPattern("\\d{6} bytes");
            assertThat(cramped.finish().status()).isZero();
        }
    }

    @Test
    void messagesAndRmaWorkWhereCopyingBetweenProcessesIsForbiddenAndItSaysSoOnce() throws Exception {
        Platform.require(Platform.hasFragments(), "the native fragments");
        try (Lab lab = Platform.lab("shm");
                Child echo = Child.peer("shm", "sandboxed echo")) {
            Node node = lab.node();
            Address address = echo.readAddress();
            long key = Long.parseLong(echo.readLine());
            MemorySegment out = Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, lab.bytes(PeerMain.LONGEST));
            MemorySegment in = Arena.ofAuto().allocate(PeerMain.LONGEST);
            node.endpoint().write(out, 0, PeerMain.LONGEST, node.peers().insert(address), 0, key, 0);
            node.await().succeeded();
            node.endpoint().read(in, 0, PeerMain.LONGEST, node.peers().insert(address), 0, key, 0);
            node.await().succeeded();
            assertThat(in.mismatch(out)).isEqualTo(-1);

            ProcessesIT.exchange(lab, node, address, ProcessesIT.SIZES);
            Child.Exit exit = echo.finish();
            assertThat(exit.status()).isZero();
            assertThat(exit.lines())
                    .filteredOn(line -> line.contains("not allowed"))
                    .hasSize(1);
        }
    }

    /** Starts a {@link PeerMain} in a namespace of its own, after a shell command. Under {@code --pid} its id is 1. */
    private static Child contained(String namespace, String preparation, String role, String option) throws Exception {
        List<String> unshare = List.of(
                "unshare",
                "--map-root-user",
                "--kill-child",
                namespace,
                "sh",
                "-c",
                preparation + " && exec \"$@\"",
                "sh");
        try (Child trial = new Child(new ProcessBuilder(unshare))) {
            Platform.require(trial.finish().status() == 0, "user namespaces");
        }
        ProcessBuilder java = Child.java(PeerMain.class, List.of(option, "-XX:-UsePerfData"), "shm", role);
        java.command().addAll(0, unshare);
        return new Child(java);
    }
}
