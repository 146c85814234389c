package dev.weft.rxd;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.engine.Slab;
import dev.weft.spi.AddressTable;
import java.util.ArrayDeque;

/** Finds the link that a packet belongs to, by its source address and the id that it bears, and starts new links. */
final class Reception implements Arrivals.Handler {
    /** Of links whose peer has only said hello, the oldest gives way. */
    private static final int MOST_UNCONFIRMED = 1024;

    /** Past this many links, only peers in the address vector can start one. */
    private static final int MOST_LINKS = 16_384;

    /** C says hello with the same id in every life. One that comes this soon after the link started is a duplicate. */
    private static final int TICKS_OF_DUPLICATES = 3;

    private final Station station;
    private final AddressTable known;
    private final ArrayDeque<Link> newest = new ArrayDeque<>();
    private long now;

    Reception(Station station, AddressTable known) {
        this.station = station;
        this.known = known;
    }

    void setTime(long now) {
        this.now = now;
    }

    @Override
    public void onPacket(Directory.Entry source, Slab bytes, int at, int length) {
        Link link = source.link;
        int type = Wire.type(bytes, at);
        if (type == Wire.HELLO) {
            if (length >= Wire.HELLO_SIZE && Handshake.isId(bytes.get(at + Wire.FIRST))) {
                onHello(source, bytes.get(at + Wire.FIRST), Handshake.isMarked(bytes, at));
            }
        } else if (type == Wire.WELCOME) {
            if (link != null && length >= Wire.HEADER_SIZE) {
                onWelcome(link, bytes, at);
            }
        } else if (type == Wire.RESET) {
            if (link != null && length >= Wire.HEADER_SIZE) {
                onReset(link, bytes, at);
            }
        } else if (link == null || Wire.id(bytes, at) != link.handshake.localId()) {
            if ((Wire.flags(bytes, at) & Wire.EXTENDED) != 0) {
                Reset.UNKNOWN.send(station.departures(), source.number, Wire.id(bytes, at), 0, 0);
                station.departures().push();
            }
        } else if (link.handshake.remoteId() != 0) {
            if (!link.handshake.isConfirmed()) {
                link.confirm();
                station.departures().push();
            }
            link.onPacket(bytes, at, length, now);
        }
    }

    private void onHello(Directory.Entry source, long id, boolean marked) {
        Link link = source.link;
        if (link == null || !link.handshake.isConfirmed()) {
            welcome(source, id, marked);
        } else if (marked && link.isExtended() && id == link.handshake.remoteId()) {
            link.handshake.sendWelcome();
        } else if (marked && link.isExtended()) {
            link.probe(); // the hello may be a stale one; a peer that has really started again resets this link
        } else if (link.liveness.age() >= TICKS_OF_DUPLICATES && !station.agenda().unattended) {
            link.lose(link.unreachable("it was restarted"));
            welcome(source, id, marked);
        }
        station.departures().push();
    }

    private void welcome(Directory.Entry source, long id, boolean marked) {
        Link link = source.link;
        if (link == null) {
            Address address = requireNonNull(source.address);
            if (station.directory().size() > MOST_LINKS && known.numberOf(address) == AddressVector.UNKNOWN) {
                return;
            }
            link = new Link(station, source, station.sink().peer(address));
            makeRoomFor(link);
        }
        link.handshake.learn(id, marked);
        link.handshake.sendWelcome();
    }

    private void makeRoomFor(Link link) {
        newest.add(link);
        Link oldest = newest.size() > MOST_UNCONFIRMED ? newest.removeFirst() : null;
        if (oldest != null
                && oldest.ending() == null
                && !oldest.isWanted()
                && known.numberOf(oldest.peer.address()) == AddressVector.UNKNOWN) {
            oldest.lose(oldest.unreachable("it only said hello"));
        }
    }

    private void onWelcome(Link link, Slab bytes, int at) {
        Handshake handshake = link.handshake;
        long id = bytes.get(at + Wire.THIRD);
        if (!handshake.isConfirmed() && bytes.get(at + Wire.FIRST) == handshake.localId() && Handshake.isId(id)) {
            handshake.learn(id, Handshake.isMarked(bytes, at));
            link.confirm();
            station.departures().push();
        }
    }

    private void onReset(Link link, Slab bytes, int at) {
        if (link.isExtended() && Wire.id(bytes, at) == link.handshake.remoteId()) {
            link.onReset(bytes, at, now);
        }
    }
}
