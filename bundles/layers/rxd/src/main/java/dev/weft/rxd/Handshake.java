package dev.weft.rxd;

import dev.weft.api.Address;
import dev.weft.engine.Slab;
import dev.weft.engine.net.RawSocketAddress;
import dev.weft.engine.net.SocketAddresses;
import java.nio.charset.StandardCharsets;
import java.security.SecureRandom;
import java.util.Arrays;

/**
 * The exchange of ids that starts a link. This side's id is random, so a packet that bears it comes from a peer that has
 * heard from this link, and not from an earlier one at the same address.
 */
final class Handshake {
    private static final SecureRandom IDS = new SecureRandom();

    final RetryTimer timer = new RetryTimer();

    private final int localId = IDS.nextInt(1, Integer.MAX_VALUE);
    private final Station station;
    private final int number;
    private int remoteId;
    private boolean extended;
    private boolean confirmed;

    Handshake(Station station, int number) {
        this.station = station;
        this.number = number;
    }

    static boolean isMarked(Slab bytes, int at) {
        return bytes.get(at + Wire.SEQUENCE) == Wire.MARK;
    }

    /** Whether this can be an id. C's are its indexes of peers, from 1. */
    static boolean isId(long id) {
        return id > 0 && id <= Integer.MAX_VALUE;
    }

    int localId() {
        return localId;
    }

    /** 0 until the peer has said it. */
    int remoteId() {
        return remoteId;
    }

    /** Whether the peer is a Weft too. */
    boolean isExtended() {
        return extended;
    }

    /** Whether the peer has shown that it knows this side's id. Its own is final from then on. */
    boolean isConfirmed() {
        return confirmed;
    }

    void learn(long id, boolean marked) {
        remoteId = (int) id;
        extended = marked;
    }

    void confirm() {
        confirmed = true;
    }

    void sendHello() {
        Slab bytes = greeting(Wire.HELLO, Wire.HELLO_SIZE, localId);
        bytes.write(Wire.THIRD, nameOf(station.address()), 0, Wire.NAME_SIZE);
    }

    void sendWelcome() {
        greeting(Wire.WELCOME, Wire.HEADER_SIZE, remoteId).set(Wire.THIRD, localId);
    }

    /** C takes the name in a hello for the address to answer. Weft answers the datagram's source. */
    private static byte[] nameOf(Address address) {
        byte[] name = address.text().startsWith("fi_sockaddr")
                ? RawSocketAddress.encode(SocketAddresses.parse(address))
                : address.text().getBytes(StandardCharsets.UTF_8);
        return Arrays.copyOf(name, Wire.NAME_SIZE);
    }

    private Slab greeting(int type, int size, long id) {
        Slab bytes = station.departures().add(number, size, type == Wire.HELLO);
        Wire.start(bytes, 0, type, 0);
        Wire.address(bytes, 0, 0, 0, Wire.MARK);
        bytes.set(Wire.FIRST, id);
        return bytes;
    }
}
