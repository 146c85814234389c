package dev.weft.link;

import static java.util.Objects.requireNonNull;

import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.engine.Outbound;
import dev.weft.engine.Route;
import dev.weft.engine.Slab;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** The sending end of a lane. It keeps a copy of each frame until that is acknowledged. */
final class Outflow {
    private static final int MOST_PARCELS = 1024;

    private final FrameRing frames = new FrameRing();
    private final Runnable onRoom;

    /** Operations whose frame did not leave on its first path. They end when it is acknowledged. */
    private final ArrayDeque<Outbound> stranded = new ArrayDeque<>(0);

    private long strandedUntil;
    private @Nullable Conduit conduit;
    private int ticket;

    /** The conduit's route, while a new frame would overtake nothing. */
    private @Nullable Route open;

    private boolean barred;

    /** The bytes at the end of the ring that the conduit has not been given. */
    private long unsent;

    private int parcels;
    private int parcelsWithoutOperation;
    private @Nullable FabricException closure;

    Outflow(Runnable onRoom) {
        this.onRoom = onRoom;
    }

    /** See {@link Route#trySendShort}. */
    boolean trySendShort(Object buffer, long offset, long length, int flags, long tag) {
        Route route = open;
        return route != null
                && length <= Wire.LONGEST_EAGER
                && frames.fits((int) length)
                && route.trySendShort(
                        buffer, offset, length, flags | Flags.DATA, tag, header(Wire.MESSAGE, frames.tail()))
                && keep(buffer, offset, (int) length, flags, tag);
    }

    boolean trySend(Object buffer, long offset, long length, int flags, long tag) {
        Route route = open;
        return route != null
                && length <= Wire.LONGEST_EAGER
                && frames.reserve((int) length) != FrameRing.FULL
                && route.trySend(buffer, offset, length, flags | Flags.DATA, tag, header(Wire.MESSAGE, frames.tail()))
                && keep(buffer, offset, (int) length, flags, tag);
    }

    /** Keeps messages off the short ways, while earlier ones wait. */
    void setBarred(boolean barred) {
        this.barred = barred;
        settle();
    }

    /** Whether a new frame would go to a path at once. */
    boolean isClear() {
        return conduit != null && unsent == 0 && parcels < MOST_PARCELS;
    }

    boolean isAcknowledged() {
        return frames.isEmpty();
    }

    /** Whether a plain message is among the frames that are not acknowledged. */
    boolean keepsMessages() {
        return LongStream.iterate(
                        frames.head(), at -> at < frames.tail(), at -> at + FrameRing.size(frames.lengthAt(at)))
                .anyMatch(at -> frames.kindAt(at) == Wire.MESSAGE);
    }

    /** Whether a frame whose operation has completed is yet to leave again. */
    boolean hasUnsent() {
        return unsent > 0 || parcelsWithoutOperation > 0;
    }

    /** Where in {@link #slab} the payload of the next frame goes, or {@link FrameRing#FULL}. */
    int reserve(int length) {
        return frames.reserve(length);
    }

    Slab slab() {
        return frames.slab();
    }

    /** Adds a frame that is no longer than what was reserved. It leaves with the next {@link #pump}. */
    void commit(int kind, int flags, long tag, int length) {
        if (closure == null) {
            frames.append(kind, flags, tag, length);
            unsent += FrameRing.size(length);
            open = null;
        }
    }

    /** Gives the conduit what it lacks. */
    void pump() {
        while (unsent > 0 && conduit != null && parcels < MOST_PARCELS) {
            sendNext(null);
        }
        settle();
    }

    /** Gives a clear conduit the frame that was just committed, and completes an operation once that has left. */
    void sendNext(@Nullable Outbound operation) {
        Conduit way = requireNonNull(conduit);
        long position = frames.tail() - unsent;
        int length = frames.lengthAt(position);
        int at = frames.payloadAt(position);
        int flags = frames.flagsAt(position);
        long tag = frames.tagAt(position);
        long header = header(frames.kindAt(position), position);
        MemorySegment bytes = frames.slab().segment();
        unsent -= FrameRing.size(length);
        if (!way.trySend(bytes, at, length, flags, tag, header)) {
            count(way, operation, 1);
            way.route()
                    .send(way.parcel(bytes, at, length, flags, tag, header)
                            .from(this, position + FrameRing.size(length), operation));
        } else if (operation != null) {
            operation.complete();
        }
    }

    /** Starts again from the oldest frame that is not acknowledged. */
    void restart(@Nullable Conduit conduit, int ticket) {
        this.conduit = conduit;
        this.ticket = ticket;
        unsent = frames.tail() - frames.head();
        settle();
    }

    /** Takes the header that the peer would take in next. */
    void acknowledge(long header) {
        long taken = Wire.distance(Wire.step(frames.head()), header);
        if (taken > frames.tail() - frames.head()) {
            throw Wire.violation("it acknowledges more than was sent");
        } else if (taken > 0) {
            frames.dropBefore(frames.head() + taken);
            unsent = Math.min(unsent, frames.tail() - frames.head());
            releaseStranded();
        }
    }

    void ended(Conduit way, long end, @Nullable Outbound operation, boolean left) {
        count(way, operation, -1);
        if (operation != null && left) {
            operation.complete();
        } else if (operation != null) {
            stranded.add(operation);
            strandedUntil = Math.max(strandedUntil, end);
            releaseStranded();
        }
        if (parcels == MOST_PARCELS - 1) {
            onRoom.run();
        }
    }

    void tick() {
        frames.tick();
    }

    void close(FabricException cause) {
        closure = cause;
        releaseStranded();
        frames.dropFrom(frames.head());
        restart(null, ticket);
    }

    /** The frame is counted before the copy, which throws if the program closes its buffer during the call. */
    private boolean keep(Object buffer, long offset, int length, int flags, long tag) {
        int at = frames.append(Wire.MESSAGE, flags, tag, length);
        frames.slab().write(at, buffer, offset, length);
        return true;
    }

    private long header(int kind, long position) {
        return Wire.header(kind, ticket) + Wire.step(position);
    }

    private void count(Conduit way, @Nullable Outbound operation, int change) {
        parcels += change;
        way.frames += change;
        parcelsWithoutOperation += operation == null ? change : 0;
    }

    private void releaseStranded() {
        while (!stranded.isEmpty() && frames.head() >= strandedUntil) {
            stranded.removeFirst().complete();
        }
        while (!stranded.isEmpty() && closure != null) {
            stranded.removeFirst().fail(closure);
        }
    }

    private void settle() {
        open = conduit != null && unsent == 0 && !barred ? conduit.route() : null;
    }
}
