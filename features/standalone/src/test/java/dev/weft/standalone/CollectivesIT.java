package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.CollectiveEndpoint;
import dev.weft.api.Collectives;
import dev.weft.api.ErrorCode;
import dev.weft.api.Limit;
import dev.weft.api.Reduction;
import dev.weft.api.Registry;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.fixture.RefusingCollectives;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongBiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives from the registry, over real endpoints, and their provider's coming and going. */
@Timeout(60)
class CollectivesIT {
    private static final Reduction SUM = new Reduction.Predefined(AtomicOperation.SUM, AtomicType.DOUBLE);

    @TempDir
    Path folder;

    /** Ranks that take turns on the test's thread. */
    private static final class Team {
        final List<Node> nodes;
        final List<Collectives> groups = new ArrayList<>();
        final List<Long> otherContexts = new ArrayList<>();

        Team(Registry registry, Lab lab, int size) {
            nodes = Stream.generate(() -> lab.unpolledNode(hints -> hints.atLeast(Limit.RECEIVES, 2)))
                    .limit(size)
                    .toList();
            for (Node node : nodes) {
                CollectiveEndpoint shared = new CollectiveEndpoint(
                        node.endpoint(), node.queue(), done -> otherContexts.add(done.context()));
                groups.add(registry.openCollectives(
                        shared.channel(7, nodes.stream().mapToLong(node::peer).toArray(), groups.size())));
            }
        }

        Map<Collectives, Long> start(ToLongBiFunction<Collectives, Integer> operation) {
            Map<Collectives, Long> tickets = new HashMap<>();
            groups.forEach(group -> tickets.put(group, operation.applyAsLong(group, tickets.size())));
            return tickets;
        }

        void finish(Map<Collectives, Long> tickets) {
            while (!tickets.isEmpty() && !Thread.currentThread().isInterrupted()) {
                tickets.entrySet().removeIf(each -> each.getKey().test(each.getValue()));
            }
        }

        void checkSums(int count) {
            double[][] values = IntStream.range(0, groups.size())
                    .mapToObj(rank ->
                            IntStream.range(0, count).mapToDouble(i -> rank + i).toArray())
                    .toArray(double[][]::new);
            finish(start(
                    (group, rank) -> group.allreduce(null, 0, MemorySegment.ofArray(values[rank]), 0, count, SUM)));
            int size = groups.size();
            double[] sums = IntStream.range(0, count)
                    .mapToDouble(i -> size * (i + (size - 1) / 2.0))
                    .toArray();
            assertThat(List.of(values)).allMatch(each -> Arrays.equals(each, sums));
        }
    }

    /** The endpoints have room for two receives, and the alltoall posts four. */
    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "tcp;ofi_rxm", "udp;ofi_rxd", "ofi_link"})
    void runOverAnyReliableEndpointBesideItsOwnMessages(String provider) {
        try (Lab lab = Platform.lab(provider)) {
            Team team = new Team(Platform.registry(), lab, 5);
            team.nodes.get(0).send(new byte[1], team.nodes.get(1), 1, 42);
            team.checkSums(3);
            team.checkSums(100_001);
            byte[][] blocks = Stream.generate(() -> new byte[5]).limit(5).toArray(byte[][]::new);
            team.finish(team.start((group, rank) -> {
                Arrays.fill(blocks[rank], rank.byteValue());
                return group.alltoall(null, 0, MemorySegment.ofArray(blocks[rank]), 0, 1);
            }));

            assertThat(List.of(blocks)).allSatisfy(each -> assertThat(each).containsExactly(0, 1, 2, 3, 4));
            assertThat(team.otherContexts).containsExactly(42L);
        }
    }

    @Test
    void waitEndsWithAnErrorWhenAMemberIsGone() {
        try (Lab lab = Platform.lab("shm")) {
            Team team = new Team(Platform.registry(), lab, 2);
            team.checkSums(1);
            team.nodes.get(1).close();
            Collectives survivor = team.groups.getFirst();

            assertThatThrownBy(() -> survivor.await(survivor.barrier()))
                    .hasFieldOrPropertyWithValue("code", ErrorCode.PEER_UNREACHABLE);
        }
    }

    @Test
    void badArgumentsAreRefusedBeforeAnythingIsSent() {
        try (Lab lab = Platform.lab("shm")) {
            Team team = new Team(Platform.registry(), lab, 2);
            Collectives group = team.groups.getFirst();
            MemorySegment data = MemorySegment.ofArray(new double[4]);

            assertThatThrownBy(() -> group.broadcast(data, 0, 8, 2)).hasMessage("the root must be from 0 to 1, not 2");
            assertThatThrownBy(() -> group.allreduce(null, 0, data, 0, -1, SUM)).hasMessageContaining("-1 times 8");
            assertThatThrownBy(() -> group.allgather(null, 0, data, 0, 17))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            assertThatThrownBy(() -> group.allreduce(data, 0, data, 8, 2, SUM)).hasMessageContaining("overlap");
            assertThatThrownBy(() -> group.scan(null, 0, data.asReadOnly(), 0, 1, SUM))
                    .hasMessageContaining("read-only");
            assertThatThrownBy(() -> group.reduceScatter(null, 0, data, 0, new long[1], SUM))
                    .hasMessageContaining("each of 2 ranks");
            assertThatThrownBy(() -> group.gather(data, 0, null, 0, 8, 0)).hasMessageContaining("gave null");
            team.checkSums(1);
            group.close();
            assertThatThrownBy(group::barrier).hasMessage("the group is closed");
        }
    }

    @Test
    void parameterNamesAnotherProvider() throws Exception {
        try (Instance weft = new Instance("link");
                Lab lab = weft.lab("shm")) {
            weft.set("offloadCollProvider", "OFF_switch");
            assertThatThrownBy(() -> new Team(weft.registry, lab, 1))
                    .hasMessageContaining("names 'off_switch': no provider has this name");

            weft.weft.install(List.of(
                    Jars.plugin(folder.resolve("switch.jar"), RefusingCollectives.class, "off_switch", "1.0.0")));
            assertThatThrownBy(() -> new Team(weft.registry, lab, 1))
                    .hasMessage("off_switch has no switch for 1 ranks");

            weft.set("offloadCollProvider", "shm");
            assertThatThrownBy(() -> new Team(weft.registry, lab, 1)).hasMessageEndingWith("it has no collectives");
        }
    }

    @Test
    void groupsOutliveAnUpdateAndLetGoOfAnUninstalledProvider() throws Exception {
        try (Instance weft = new Instance("link");
                Lab lab = weft.lab("shm")) {
            Team old = new Team(weft.registry, lab, 3);
            WeakReference<ClassLoader> first = weft.loader("dev.weft.coll");
            weft.weft.update(Jars.release(folder, "coll", "9.0.0"));
            WeakReference<ClassLoader> second = weft.loader("dev.weft.coll");
            old.checkSums(10_000);
            Team recent = new Team(weft.registry, lab, 3);
            Map<Collectives, Long> outstanding = recent.start((group, _) -> group.barrier());

            weft.weft.uninstall("dev.weft.coll");
            recent.finish(outstanding);

            Instance.awaitCollected(List.of(first, second));
            for (Team team : List.of(old, recent)) {
                assertThatThrownBy(team.groups.getFirst()::barrier)
                        .hasFieldOrPropertyWithValue("code", ErrorCode.PROVIDER_GONE);
            }
            weft.weft.install(Jars.release(folder.resolve("again"), "coll", "9.1.0"));
            new Team(weft.registry, lab, 2).checkSums(1);
        }
    }
}
