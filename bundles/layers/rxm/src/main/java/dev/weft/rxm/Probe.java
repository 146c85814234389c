package dev.weft.rxm;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.spi.ConnectionObserver;
import dev.weft.spi.EndpointDriver;
import org.jspecify.annotations.Nullable;

/** Finds out that the peer of a stalled connection has gone, by knocking where it listened. */
final class Probe implements ConnectionObserver {
    private static final int FIRST_TICK = 2;
    private static final int INTERVAL_TICKS = 10;
    private static final CoreSink.Listener NO_OPERATIONS = (_, _, _, _, _, _) -> {};

    private final Station station;
    private final Peer peer;
    private @Nullable EndpointDriver knock;
    private @Nullable FabricException outcome;

    Probe(Station station, Peer peer) {
        this.station = station;
        this.peer = peer;
    }

    /** Called at each tick. */
    void watch(Connection connection) {
        long stalled = connection.inlet.ticksStalled();
        if (outcome != null || stalled == 0) {
            if (outcome != null && outcome.code() == ErrorCode.PEER_UNREACHABLE && stalled > 0) {
                connection.drain(outcome);
            }
            close();
        } else if (knock == null && stalled % INTERVAL_TICKS == FIRST_TICK) {
            try {
                knock = station.core.connect(
                        station.beneath(peer.address(), peer, NO_OPERATIONS, NO_OPERATIONS), Greeting.knock(), this);
            } catch (FabricException e) {
                outcome = e;
            }
        }
    }

    @Override
    public void connected(byte[] data) {
        outcome = new FabricException(ErrorCode.PEER_UNREACHABLE, "something else listens at its address");
    }

    @Override
    public void ended(FabricException cause, byte[] data) {
        outcome = cause;
    }

    void close() {
        if (knock != null) {
            knock.close(new FabricException(ErrorCode.CANCELLED, "the probe is over"));
            knock = null;
        }
        outcome = null;
    }
}
