package dev.weft.standalone;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Offer;
import dev.weft.engine.Engine;
import dev.weft.engine.EngineAttributes;
import dev.weft.engine.Inbound;
import dev.weft.engine.Outbound;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.spi.Activity;
import dev.weft.spi.Buffers;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.EndpointSource;
import dev.weft.spi.Multipath;
import dev.weft.spi.Scheduler;
import java.io.ByteArrayOutputStream;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Paths in memory that move half a frame at each step, and that break at a step of the test's choosing. */
final class SimulatedNetwork {
    /** All that has crossed any path. */
    final ByteArrayOutputStream tapped = new ByteArrayOutputStream();

    private final Map<Address, End> ends = new LinkedHashMap<>();
    private final NavigableMap<Long, List<Runnable>> due = new TreeMap<>();
    private final Random random;
    private long steps;
    private int garbledOneIn;

    SimulatedNetwork(long seed) {
        random = new Random(seed);
    }

    /** One host's way onto the network with this name. */
    Multipath.Path path(String name, String host) {
        Attributes attributes = EngineAttributes.reliable("SIMULATED", AddressFormat.TEXT);
        Offer offer = new Offer(name, "1", ApiVersion.CURRENT, name, name, null, null, attributes, "", null, null);
        return new Multipath.Path(offer, new EndpointSource() {
            @Override
            public Address canonical(Address address) {
                return address;
            }

            @Override
            public EndpointDriver openEndpoint(EndpointContext context) {
                return new Engine(context, sink -> new End(addressOf(name, host), sink, context.scheduler()));
            }
        });
    }

    /** Loses all that is on a network after so many more steps. Each end hears of that within a few. */
    void breakAfter(long more, String name) {
        after(
                more,
                () -> ends.values().stream()
                        .filter(end -> end.address.text().startsWith("fi_" + name + ":"))
                        .forEach(End::cut));
    }

    /** Has one host's end of a network take in nothing, or go on. What it sends still leaves. */
    void setDeaf(String name, String host, boolean deaf) {
        end(name, host).deaf = deaf;
    }

    /** Has it hold what it is to send, or go on. */
    void setMute(String name, String host, boolean mute) {
        end(name, host).mute = mute;
    }

    int unsent(String name, String host) {
        return end(name, host).unsent.size();
    }

    int arriving(String name, String host) {
        return end(name, host).arriving.size();
    }

    /** Has a frame arrive there. */
    void inject(String name, String from, String to, long header, long tag, byte[] bytes) {
        end(name, to).arriving.add(new Frame(addressOf(name, from), Flags.TAGGED | Flags.DATA, tag, header, bytes));
    }

    /** From now on, changes a few bits in one frame of so many. */
    void garble(int oneIn) {
        garbledOneIn = oneIn;
    }

    private Frame garbled(Frame frame) {
        if (garbledOneIn == 0 || random.nextInt(garbledOneIn) != 0) {
            return frame;
        }
        byte[] bytes = frame.bytes;
        int kind = random.nextInt(4);
        if (kind == 0) {
            bytes = Arrays.copyOf(bytes, random.nextInt(bytes.length + 50));
        } else if (kind == 1 && bytes.length > 0) {
            bytes[random.nextInt(Math.min(bytes.length, 32))] ^= (byte) (1 << random.nextInt(8));
        }
        long tag = frame.tag ^ (kind == 2 ? 1L << random.nextInt(64) : 0);
        long data = frame.data ^ (kind == 3 ? (long) random.nextInt(16) << 32 : 0);
        return new Frame(frame.from, frame.flags, tag, data, bytes);
    }

    private End end(String name, String host) {
        return ends.get(addressOf(name, host));
    }

    private static Address addressOf(String name, String host) {
        return new Address("fi_" + name + "://" + host);
    }

    private void after(long more, Runnable action) {
        due.computeIfAbsent(steps + more, _ -> new ArrayList<>()).add(action);
    }

    private void step() {
        steps++;
        while (!due.isEmpty() && due.firstKey() <= steps) {
            due.pollFirstEntry().getValue().forEach(Runnable::run);
        }
    }

    /** An endpoint, which has one peer. */
    private final class End implements Transport, Route, Activity {
        private final Address address;
        private final Sink sink;
        private final Scheduler scheduler;
        private final ArrayDeque<Outbound> unsent = new ArrayDeque<>();
        private final ArrayDeque<Frame> arriving = new ArrayDeque<>();
        private Peer peer;
        private Inbound half;

        /** The polls until it hears that its connection has ended, or 0 if that has not. */
        private int untilLoss;

        private boolean deaf;
        private boolean mute;

        End(Address address, Sink sink, Scheduler scheduler) {
            this.address = address;
            this.sink = sink;
            this.scheduler = scheduler;
            ends.put(address, this);
            scheduler.attach(this);
        }

        @Override
        public Address address() {
            return address;
        }

        @Override
        public Route routeTo(Peer peer) {
            this.peer = peer;
            return this;
        }

        @Override
        public void send(Outbound message) {
            unsent.add(message);
        }

        @Override
        public void disconnect(Peer peer, FabricException cause) {
            fail(cause);
            Optional.ofNullable(ends.get(peer.address())).ifPresent(End::cut);
        }

        @Override
        public void close(FabricException cause) {
            scheduler.detach(this);
            ends.remove(address);
            if (peer != null) {
                disconnect(peer, cause);
            }
        }

        @Override
        public int progress() {
            if (untilLoss > 0) {
                if (--untilLoss == 0) {
                    FabricException cause = new FabricException(ErrorCode.PEER_UNREACHABLE, "it broke");
                    fail(cause);
                    sink.lost(peer, cause);
                }
                return 1;
            }
            boolean hears = !deaf && !arriving.isEmpty();
            if (!mute && !unsent.isEmpty() && (!hears || random.nextBoolean())) {
                transmit();
            } else if (hears) {
                receive(arriving.getFirst());
            } else {
                return 0;
            }
            step();
            return 1;
        }

        @Override
        public boolean prepareToSleep() {
            return false;
        }

        @Override
        public void tick() {}

        @Override
        public void resume() {}

        private void cut() {
            arriving.clear();
            untilLoss = peer == null ? 0 : 1 + random.nextInt(20);
        }

        private void transmit() {
            End other = ends.get(peer.address());
            if (other == null || other.untilLoss > 0) {
                cut();
                return;
            }
            Outbound message = unsent.removeFirst();
            byte[] bytes = new byte[(int) message.length()];
            message.read((at, from, offset, length) -> Buffers.copy(from, offset, bytes, at, length), 0, bytes.length);
            tapped.write(bytes, 0, Math.min(bytes.length, 1000));
            other.arriving.add(garbled(new Frame(address, message.flags(), message.tag(), message.data(), bytes)));
            message.complete();
        }

        private void receive(Frame frame) {
            peer = sink.peer(frame.from);
            if (half == null) {
                half = sink.begin(peer, frame.flags, frame.tag, frame.data, frame.bytes.length);
                half.write(frame.bytes, 0, frame.bytes.length / 2);
            } else {
                Inbound whole = half;
                half = null;
                arriving.removeFirst();
                whole.write(frame.bytes, whole.position(), whole.remaining());
                whole.complete();
            }
        }

        private void fail(FabricException cause) {
            arriving.clear();
            Stream.generate(unsent::poll).takeWhile(Objects::nonNull).forEach(message -> message.fail(cause));
            Optional.ofNullable(half).ifPresent(cut -> cut.fail(cause));
            half = null;
        }
    }

    @SuppressWarnings("ArrayRecordComponent")
    private record Frame(Address from, int flags, long tag, long data, byte[] bytes) {}
}
