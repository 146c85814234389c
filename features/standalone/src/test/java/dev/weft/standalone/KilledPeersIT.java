package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Event;
import dev.weft.api.Flags;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Processes that are killed in the middle of traffic, and those that take their place. */
@Timeout(120)
class KilledPeersIT {

    private static final int WINDOW = 16;

    @ParameterizedTest
    @MethodSource("dev.weft.standalone.Setup#reliable")
    void everyOperationEndsOnceWithThePeersErrorAndOthersCarryOn(Setup setup) throws Exception {
        try (Lab lab = setup.lab();
                Server victim = new Server(setup)) {
            Node busy = lab.node();
            Node direct = lab.node();
            Node third = lab.node();
            List<Barrage> barrages = List.of(new Barrage(busy, victim, false), new Barrage(direct, victim, true));
            busy.receiveUntagged(1, -1);
            lab.pollUntil(
                    () -> barrages.stream().mapToLong(Barrage::keepUp).min().orElseThrow() > 3 * WINDOW);
            assertThat(barrages).allMatch(each -> each.errors.isEmpty());

            long killed = System.nanoTime();
            victim.process.handle().destroyForcibly();
            lab.pollUntil(() -> {
                barrages.forEach(Barrage::keepUp);
                return barrages.stream().allMatch(each -> each.outstanding.isEmpty());
            });
            assertThat(Duration.ofNanos(System.nanoTime() - killed)).isLessThan(ProcessesIT.FAILURE_LIMIT);
            barrages.forEach(each -> assertThat(each.errors).containsOnly(ErrorCode.PEER_UNREACHABLE));

            if (setup.type == EndpointType.CONNECTED) {
                lab.pollUntil(() -> busy.events().poll() instanceof Event.Ended);
                busy.reopen(UnaryOperator.identity());
                lab.link(busy, third);
            } else {
                assertThat(busy.endpoint().cancel(-1)).isTrue();
                assertThat(lab.next(busy))
                        .extracting(Done::context, Done::code)
                        .containsExactly(-1L, ErrorCode.CANCELLED);
            }
            third.receiveUntagged(1 << 20, 0);
            busy.sendUntagged(new byte[1 << 20], third, Flags.NONE, 7);
            lab.next(third).succeeded();
            assertThat(lab.next(busy).succeeded().context()).isEqualTo(7);
        }
    }

    /** The survivor is idle meanwhile, so it may learn of the death only from the first send after it, which then fails. */
    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"SHM", "TCP_CONNECTED", "UCX"})
    void successorAtTheSameAddressGetsOnlyWhatWasSentToIt(Setup setup) throws Exception {
        try (Lab lab = setup.lab()) {
            Node survivor = lab.node();
            Object[] arguments = {setup};
            for (int life = 1; life <= 3; life++) {
                try (Server server = new Server(List.of(), arguments)) {
                    arguments = new Object[] {setup, server.address()};
                    long peer = server.peerOf(survivor);
                    if (life == 2) {
                        assertHears(lab, survivor, server, life);
                    }
                    int level = setup == Setup.UDP ? Flags.NONE : Flags.DELIVERY_COMPLETE;
                    MemorySegment number = MemorySegment.ofArray(new long[] {life});
                    survivor.endpoint().send(number, 0, 8, peer, 0, 0, level, 0);
                    if (lab.next(survivor).code() == ErrorCode.PEER_UNREACHABLE) {
                        survivor.endpoint().send(number, 0, 8, peer, 0, 0, level, 0);
                        lab.next(survivor).succeeded();
                    }
                    assertThat(server.ask("receive 1 8")).isEqualTo("" + life);
                    assertHears(lab, survivor, server, life);
                    survivor.endpoint().send(number, 0, 8, peer, 0, 0, level, 0); // it dies with this unread
                    lab.next(survivor).succeeded();
                }
            }
        }
    }

    /** shm picks each endpoint's address, so what a successor takes over is the name of an address vector. */
    @Test
    void successorOnShmTakesOverTheNameThatAKilledProcessLeft() throws Exception {
        String name = UUID.randomUUID().toString();
        try (Lab lab = Setup.SHM.lab();
                Server first = new Server(Setup.SHM);
                Server second = new Server(Setup.SHM)) {
            Node survivor = lab.node();
            for (Server server : List.of(first, second)) {
                assertThat(server.ask("share " + name)).isEqualTo("0");
                try (AddressVector shared = survivor.domain().openSharedAddressVector(name)) {
                    assertThat(shared.lookup(0)).isEqualTo(server.address());
                }
                assertHears(lab, survivor, server, 1);
                first.process.kill();
            }
            assertThat(second.process.finish().status()).isZero();
        }
    }

    private static void assertHears(Lab lab, Node node, Server server, int number) throws IOException {
        long peer = server.peerOf(node);
        byte[] heard = node.receiveUntagged(1, 0);
        assertThat(server.ask("send " + node.endpoint().address() + " " + number))
                .isEqualTo("true");
        assertThat(lab.next(node).succeeded().peer()).isEqualTo(peer);
        assertThat(heard).containsExactly(number);
    }

    /** Keeps operations outstanding with one peer until the first fails. */
    private static final class Barrage {
        final Set<Long> outstanding = new HashSet<>();
        final List<ErrorCode> errors = new ArrayList<>();
        private final MemorySegment buffer = Arena.ofAuto().allocate(1 << 20, 8);
        private final Node node;
        private final long peer;
        private final long key;
        private final boolean onlyDomainMemory;
        private long posted;

        /** @param onlyDomainMemory whether to post only what shm does without the peer */
        Barrage(Node node, Server target, boolean onlyDomainMemory) throws IOException {
            this.node = node;
            this.onlyDomainMemory = onlyDomainMemory;
            peer = target.peerOf(node);
            key = onlyDomainMemory ? target.keyOfDomainMemory() : target.key();
        }

        /** Returns how many have been posted. */
        long keepUp() {
            for (Done done; (done = node.done().poll()) != null; ) {
                assertThat(outstanding.remove(done.context()) || done.context() == -1)
                        .as("%s is outstanding", done)
                        .isTrue();
                if (done.error() != null) {
                    errors.add(done.code());
                }
            }
            while (errors.isEmpty() && outstanding.size() < WINDOW) {
                assertThat(post(node.endpoint(), posted)).isTrue();
                outstanding.add(posted++);
            }
            return posted;
        }

        private boolean post(Endpoint endpoint, long context) {
            long size = onlyDomainMemory || context % 3 == 0 ? 8 : buffer.byteSize();
            boolean atomics = node.domain().offer().capabilities().contains(Capability.ATOMIC);
            return switch ((int) (context % 4)) {
                case 0 ->
                    onlyDomainMemory
                            ? endpoint.write(buffer, 0, size, peer, 0, key, context)
                            : endpoint.send(buffer, 0, 8, peer, 0, 0, Flags.DELIVERY_COMPLETE, context);
                case 1 -> endpoint.write(buffer, 0, size, peer, 0, key, context);
                case 2 -> endpoint.read(buffer, 0, size, peer, 0, key, context);
                default ->
                    atomics
                            ? endpoint.fetchAtomic(
                                    AtomicOperation.SUM,
                                    AtomicType.INT64,
                                    1,
                                    buffer,
                                    0,
                                    buffer,
                                    0,
                                    peer,
                                    0,
                                    key,
                                    Flags.NONE,
                                    context)
                            : endpoint.read(buffer, 0, size, peer, 0, key, context);
            };
        }
    }
}
