package dev.weft.libfabric;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.engine.Engine;
import dev.weft.spi.Activity;
import dev.weft.spi.CompletionSink;
import dev.weft.spi.EndpointContext;
import dev.weft.spi.EndpointDriver;
import dev.weft.spi.Scheduler;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** An endpoint of the library. What it starts goes through the engine, and what it receives is matched by the library. */
final class NativeEndpoint implements EndpointDriver, Activity {
    /** Hardware reports a cancel some time after the call. A receive that a message has matched reports none. */
    private static final long CANCEL_NANOS = 20_000_000;

    /** A poll that moves a message which has no receive yet, or a part of one, looks idle. */
    private static final int POLLS_BEFORE_A_NAP = 24;

    private final Port port;
    private final Scheduler scheduler;

    private final CompletionSink received;
    private final Directory directory;
    private final Receives receives;
    private final Transmits transmits;
    private final Engine engine;
    private final Completions completions;
    private final Dozing dozing;
    private final @Nullable Connection connection;
    private final long lostTagBits;
    private final long lostDataBits;
    private final boolean isDirectable;
    private final boolean canCancel;
    private final boolean hasWildcards;

    private boolean portOpen = true;

    NativeEndpoint(EndpointContext context, Port port, @Nullable Connection connection) {
        this.port = port;
        this.connection = connection;
        Info info = port.info;
        Address address = port.address();
        scheduler = context.scheduler();

        received = context.receives();
        directory = new Directory(port, context.addresses(), address);
        receives = new Receives(context, port, directory);
        List<Transmits> made = new ArrayList<>();
        engine = new Engine(context.unshared(), sink -> {
            made.add(new Transmits(context, port, directory, receives, sink, address));
            return made.getFirst();
        });
        transmits = made.getFirst();
        completions = new Completions(port, transmits, receives, connection);
        dozing = new Dozing(scheduler);
        lostTagBits = ~info.tagBits();
        lostDataBits = info.dataSize() == Long.BYTES ? 0 : -1L << (Byte.SIZE * info.dataSize());
        isDirectable = connection != null || (Defects.soundCapabilities(info) & Fi.DIRECTED_RECV) != 0;
        canCancel = context.offer().keeps(Guarantee.CANCELLING);
        hasWildcards = context.offer().keeps(Guarantee.WILDCARDS);
        scheduler.attach(this);
    }

    @Override
    public Address address() {
        return transmits.address();
    }

    @Override
    public boolean send(
            Object buffer, long offset, long length, long peer, long tag, long data, long flags, long context) {
        checkBits(tag, data);
        dozing.worked();
        return engine.send(buffer, offset, length, peer, tag, data, flags, context);
    }

    @Override
    public boolean receive(
            Object buffer, long offset, long length, long source, long tag, long ignore, long flags, long context) {
        checkBits(tag & ~ignore, 0);
        if (ignore != 0 && !hasWildcards) {
            throw new UnsupportedOperationException(
                    "libfabric's " + port.info.provider() + " has no sound receives that ignore bits of the tag");
        }
        long index = Directory.ANY;
        if (source != AddressVector.ANY) {
            try {
                index = directedAt(source);
            } catch (FabricException e) {
                received.add(context, flags | Flags.RECEIVE, 0, 0, 0, source, 0, 0, null, e);
                return true;
            }
        }
        dozing.worked();
        boolean accepted = receives.post(buffer, offset, length, index, tag, ignore, flags, context);
        scheduler.requestProgress(); // it may have matched a message that the library holds
        return accepted;
    }

    @Override
    public boolean cancel(long context) {
        Work work = portOpen && canCancel ? receives.cancel(context) : null;
        if (work == null) {
            return false;
        }
        long turn = work.turn;
        long before = completions.cancelled();
        long start = System.nanoTime();
        while (completions.poll() > 0 || System.nanoTime() - start < CANCEL_NANOS) {
            if (work.state != Work.State.RECEIVING || work.turn != turn) {
                break;
            }
        }
        return completions.cancelled() != before;
    }

    @Override
    public boolean access(
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long key,
            long data,
            long flags,
            long context) {
        checkBits(0, data);
        return engine.access(buffer, offset, length, peer, address, key, data, flags, context);
    }

    @Override
    public boolean atomic(
            AtomicOperation operation,
            AtomicType type,
            int length,
            MemorySegment operands,
            long operandOffset,
            @Nullable MemorySegment compared,
            long comparedOffset,
            @Nullable MemorySegment results,
            long resultOffset,
            long peer,
            long address,
            long key,
            long flags,
            long context) {
        return engine.atomic(
                operation,
                type,
                length,
                operands,
                operandOffset,
                compared,
                comparedOffset,
                results,
                resultOffset,
                peer,
                address,
                key,
                flags,
                context);
    }

    @Override
    public void endBatches() {
        engine.endBatches();
    }

    /** The library names the source of a message only if it knew that peer when the message came. */
    @Override
    public void meet(long peer) {
        try {
            directory.indexOf(peer);
        } catch (FabricException _) {
            // An operation with that peer will fail with the same reason.
        }
    }

    @Override
    public void forget(long peer, boolean disconnect) {
        engine.forget(peer, disconnect);
        directory.forget(peer);
    }

    @Override
    public boolean isIdle() {
        return engine.isIdle() && receives.isIdle();
    }

    @Override
    public boolean hasUnsentInjects() {
        return engine.hasUnsentInjects();
    }

    @Override
    public int progress() {
        // A peer's writes with data are the only completions that no post has made room for.
        int work = portOpen && (received.hasRoom() || transmits.isBusy()) ? completions.poll() : 0;
        work += transmits.retry(work == 0);
        if (connection != null && portOpen) {
            work += connection.progress(work == 0);
        }
        if (work != 0) {
            dozing.worked();
        }
        return work;
    }

    @Override
    public boolean prepareToSleep() {
        for (int poll = 0; poll < POLLS_BEFORE_A_NAP; poll++) {
            if (progress() != 0) {
                return false;
            }
        }
        if (connection != null && portOpen && connection.readEvent() != 0) {
            return false;
        } else if (portOpen) {
            dozing.setAlarm();
        }
        return true;
    }

    @Override
    public void tick() {
        transmits.tick();

        if (connection != null && portOpen) {
            connection.tick();
        }
    }

    @Override
    public void close(FabricException cause) {
        scheduler.detach(this);
        if (connection != null && portOpen) {
            connection.hangUp();
        }
        shut(cause);
        engine.close(cause);
    }

    void connected() {
        transmits.connected();
    }

    /** Delivers what has arrived, and then fails all else. */
    void disconnected(FabricException cause) {
        while (completions.poll() > 0) {
            // Each turn has read a batch.
        }
        shut(cause);
        transmits.close(cause);
    }

    /** The port goes first, so that no buffer is given back while the library may touch it. */
    private void shut(FabricException cause) {
        if (portOpen) {
            portOpen = false;
            port.close();
            receives.close(cause);
        }
    }

    private long directedAt(long source) {
        if (!isDirectable) {
            throw new UnsupportedOperationException(
                    "libfabric's " + port.info.provider() + " has no sound receives that name their source");
        }
        return directory.indexOf(source);
    }

    private void checkBits(long tag, long data) {
        if (((tag & lostTagBits) | (data & lostDataBits)) != 0) {
            boolean ofTag = (tag & lostTagBits) != 0;
            throw new IllegalArgumentException(
                    (ofTag ? "the tag 0x" : "the data 0x") + Long.toHexString(ofTag ? tag : data) + " exceeds the "
                            + Long.bitCount(~(ofTag ? lostTagBits : lostDataBits)) + " bits that "
                            + port.info.provider() + " carries");
        }
    }
}
