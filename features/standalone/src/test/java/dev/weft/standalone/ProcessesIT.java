package dev.weft.standalone;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** What only separate processes can show. */
@Timeout(120)
class ProcessesIT {
    /** A provider with connections notices at once, and ofi_rxd when it next asks after a silent peer. */
    static final Duration FAILURE_LIMIT = Duration.ofSeconds(5);

    private static final Pattern MAPPING = Pattern.compile("(\\w+)-(\\w+) \\S+ \\S+ \\S+ (\\d+)");
    static final int[] SIZES = {1, 5000, 70_000, 1 << 20, PeerMain.LONGEST, 0};

    @ParameterizedTest
    @MethodSource("dev.weft.standalone.Setup#providersOfReliableDatagrams")
    void killedPeerFailsItsOperationsAndOthersCarryOn(String provider) throws Exception {
        try (Lab lab = Platform.lab(provider);
                Child victim = Child.peer(provider, "idle");
                Child echo = Child.peer(provider, "echo")) {
            Node node = lab.node();
            long peer = node.peers().insert(victim.readAddress());
            Address other = echo.readAddress();
            node.endpoint().sendTagged(new byte[1 << 20], 0, 1 << 20, peer, 1, 0);
            node.receive(1, peer, 1, 0, 0);
            lab.settle();

            long killed = System.nanoTime();
            victim.kill();
            assertThat(List.of(node.await(), node.await()))
                    .extracting(Done::code)
                    .containsOnly(ErrorCode.PEER_UNREACHABLE);
            node.endpoint().sendTagged(new byte[1], 0, 1, peer, 1, 0);
            assertThat(node.await().code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
            assertThat(Duration.ofNanos(System.nanoTime() - killed)).isLessThan(FAILURE_LIMIT);
            exchange(lab, node, other, SIZES);
            assertThat(echo.finish().status()).isZero();
        }
    }

    @ParameterizedTest
    @MethodSource("dev.weft.standalone.Setup#providersOfReliableDatagrams")
    void peerKilledWhileHeldBackIsNoticedToo(String provider) throws Exception {
        try (Lab lab = Platform.lab(provider);
                Child victim = Child.peer(provider, "flood")) {
            Node node = lab.node();
            node.receive(1, node.peers().insert(victim.readAddress()), PeerMain.NEVER_SENT, 0, 0);
            victim.writeLine(node.endpoint().address());
            assertThat(Integer.parseInt(victim.readLine())).isPositive();

            long killed = System.nanoTime();
            victim.kill();
            assertThat(node.await().code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
            assertThat(Duration.ofNanos(System.nanoTime() - killed)).isLessThan(FAILURE_LIMIT);
        }
    }

    @ParameterizedTest
    @MethodSource("dev.weft.standalone.Setup#providersOfReliableDatagrams")
    void completedSendsSurviveTheSendersExitAndALateAnswer(String provider) throws Exception {
        try (Lab lab = Platform.lab(provider);
                Child sender = Child.peer(provider, "flood")) {
            Node node = lab.node();
            long peer = node.peers().insert(sender.readAddress());
            sender.writeLine(node.endpoint().address());
            int completed = Integer.parseInt(sender.readLine());
            sender.endInput();
            Thread.sleep(500);
            node.endpoint().injectTagged(new byte[8], 0, 8, peer, 1);
            Thread.sleep(100);

            for (int received = 0; received < completed; received++) {
                node.receive(4096, 1, 1);
                Done done = node.await();
                assertThat((done.context() == 1 ? done : node.await())
                                .succeeded()
                                .length())
                        .isEqualTo(4096);
            }
        }
    }

    @Test
    void nextProcessRemovesWhatAKilledOneLeftAndNothingElse(@TempDir Path shared, @TempDir Path temporary)
            throws Exception {
        String[] options = {"-Dweft.shm.directory=" + shared, "-Djava.io.tmpdir=" + temporary};
        try (Child survivor = Child.peer("shm", "idle", options)) {
            survivor.readAddress();
            List<Path> live = list(shared, temporary);
            try (Child victim = Child.peer("shm", "idle", options)) {
                victim.readAddress();
            }
            assertThat(list(shared, temporary)).hasSizeGreaterThan(live.size());
            for (Path entry : list(shared)) {
                if (!Files.isSymbolicLink(entry)) { // a link has no rights of its own
                    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(entry)))
                            .isEqualTo("rw-------");
                }
            }

            try (Child next = Child.peer("shm", "idle", options)) {
                assertThat(next.finish().status()).isZero();
            }
            assertThat(list(shared, temporary)).isEqualTo(live);
            assertThat(survivor.finish().status()).isZero();
            assertThat(list(shared, temporary)).isEmpty();
        }
    }

    @Test
    void eightProcessesThatAllTalkFitIn64Megabytes(@TempDir Path shared) throws Exception {
        List<Child> ranks = new ArrayList<>();
        try {
            for (int i = 0; i < 8; i++) {
                ranks.add(Child.peer("shm", "all to all", "-Dweft.shm.directory=" + shared));
            }
            StringJoiner addresses = new StringJoiner(" ");
            for (Child rank : ranks) {
                addresses.add(rank.readLine());
            }
            for (Child rank : ranks) {
                rank.writeLine(addresses);
            }
            Map<String, Long> mappedByInode = new HashMap<>();
            for (Child rank : ranks) {
                assertThat(rank.readLine()).isEqualTo("done");
                addMappings(rank, shared, mappedByInode);
            }
            assertThat(mappedByInode).hasSizeGreaterThanOrEqualTo(8 * 7);
            assertThat(mappedByInode.values().stream().mapToLong(size -> size).sum())
                    .isLessThan(64_000_000);
        } finally {
            ranks.forEach(Child::close);
        }
    }

    static void exchange(Lab lab, Node node, Address echo, int... sizes) throws InterruptedException {
        long peer = node.peers().insert(echo);
        for (int size : sizes) {
            MemorySegment out = Arena.ofAuto().allocateFrom(JAVA_BYTE, lab.bytes(size));
            MemorySegment in = Arena.ofAuto().allocate(size);
            node.endpoint().receiveTagged(in, 0, size, peer, 1, 0, 0);
            node.endpoint().sendTagged(out, 0, size, peer, 1, 0);
            node.await().succeeded();
            node.await().succeeded();
            assertThat(in.mismatch(out)).as("first wrong byte of %d", size).isEqualTo(-1);
        }
    }

    private static void addMappings(Child process, Path folder, Map<String, Long> sizeByInode) throws IOException {
        for (String line :
                Files.readAllLines(Path.of("/proc/" + process.handle().pid() + "/maps"))) {
            Matcher mapping = MAPPING.matcher(line);
            if (line.contains(folder.toString()) && mapping.lookingAt()) {
                sizeByInode.put(
                        mapping.group(3), Long.parseLong(mapping.group(2), 16) - Long.parseLong(mapping.group(1), 16));
            }
        }
    }

    private static List<Path> list(Path... folders) {
        return Stream.of(folders)
                .flatMap(folder -> Stream.of(folder.toFile().listFiles()))
                .map(File::toPath)
                .sorted()
                .toList();
    }
}
