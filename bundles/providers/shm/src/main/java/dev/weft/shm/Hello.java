package dev.weft.shm;

import java.nio.ByteBuffer;

/**
 * The first bytes on a connection's socket.
 *
 * @param sender the owner that the sender's address names
 * @param serial with the receiver's owner, the name of the {@link PairFile}
 */
record Hello(long sender, long serial) {
    static final int LENGTH = 2 * Long.BYTES;

    static Hello decode(ByteBuffer bytes) {
        return new Hello(bytes.getLong(0), bytes.getLong(Long.BYTES));
    }

    ByteBuffer encode() {
        return ByteBuffer.allocate(LENGTH).putLong(sender).putLong(serial).flip();
    }
}
