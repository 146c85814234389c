package dev.weft.rxd;

import dev.weft.api.FabricException;
import dev.weft.engine.Announcement;
import dev.weft.engine.Inbound;
import java.util.ArrayDeque;

/** The messages that a peer has announced on one link, and that wait there for a receive. */
final class Claims {
    private final Link link;
    private final Station station;
    private final ArrayDeque<Claim> idle = new ArrayDeque<>(0);

    Claims(Link link, Station station) {
        this.link = link;
        this.station = station;
    }

    /** Returns whether the sink took it. */
    boolean announce(int flags, Request request) {
        Claim claim = idle.isEmpty() ? new Claim() : idle.pop();
        claim.transfer = request.transfer;
        boolean taken = station.sink().announce(link.peer, flags, request.tag, request.data, request.length, claim);
        if (!taken) {
            idle.push(claim);
        }
        return taken;
    }

    private final class Claim implements Announcement {
        int transfer;

        @Override
        public void fetch(Inbound target) {
            FabricException ending = link.ending();
            if (ending != null) {
                target.fail(ending);
                return;
            }
            Packet packet = station.packets().take();
            Wire.start(packet.bytes, packet.at, Wire.FETCH, transfer, link.awaited.add(target), 0);
            packet.length = Wire.HEADER_SIZE;
            link.answers().addAnswer(packet);
            station.agenda().add(link);
            idle.push(this);
        }
    }
}
