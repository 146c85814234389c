package dev.weft.job.core;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The start of each of the job's own messages, in the hosts' byte order. Each kind says what its fields mean.
 *
 * <pre>
 * 0 kind | 4 sequence | 8 bits | 16 data | 24 length | 32 address | 40 key | 48 ticket | 56 payload
 * </pre>
 */
final class Header {
    static final int SIZE = 56;
    static final int UNORDERED = -1;

    private static final List<Kind> KINDS = List.of(Kind.values());

    enum Kind {
        /** Nothing, for a sender that wants to know whether the peer is there. */
        PING,
        /** A program's message, with its match bits and data. */
        SHORT,
        /** The same, whose length, address and key say where the bytes wait. Its ticket comes back in {@link #TAKEN}. */
        LONG,
        /** The oldest synchronous send with these bits has been matched. */
        MATCHED,
        /** The bytes under this key and ticket have been read. */
        TAKEN,
        /** This length of short messages is no longer held. */
        CREDIT,
        /** Writes the payload. In this and the next two, the ticket and the data come back in the {@link #ANSWER}. */
        PUT,
        GET,
        /** The bits give the operation, the type and whether it fetches. A compared value follows the operands. */
        ATOMIC,
        /** The payload is what was read, and the bits are 1 if access was refused. */
        ANSWER,
        /** The part at this address of the letter with this ticket and length. */
        LETTER,
        GOODBYE
    }

    Kind kind = Kind.PING;
    int sequence;
    long bits;
    long data;
    long length;
    long address;
    long key;
    long ticket;

    Header of(Kind kind, long bits, long data, long ticket) {
        this.kind = kind;
        this.bits = bits;
        this.data = data;
        this.ticket = ticket;
        return at(0, 0, 0);
    }

    Header at(long address, long key, long length) {
        this.address = address;
        this.key = key;
        this.length = length;
        return this;
    }

    Header copy() {
        return new Header().of(kind, bits, data, ticket).at(address, key, length);
    }

    @SuppressWarnings("EnumOrdinal") // all ranks run one version
    void write(MemorySegment to) {
        to.set(JAVA_INT_UNALIGNED, 0, kind.ordinal());
        to.set(JAVA_INT_UNALIGNED, 4, sequence);
        to.set(JAVA_LONG_UNALIGNED, 8, bits);
        to.set(JAVA_LONG_UNALIGNED, 16, data);
        to.set(JAVA_LONG_UNALIGNED, 24, length);
        to.set(JAVA_LONG_UNALIGNED, 32, address);
        to.set(JAVA_LONG_UNALIGNED, 40, key);
        to.set(JAVA_LONG_UNALIGNED, 48, ticket);
    }

    /** Returns false if that is no header. */
    boolean read(MemorySegment from, long offset) {
        int number = from.get(JAVA_INT_UNALIGNED, offset);
        if (number < 0 || number >= KINDS.size()) {
            return false;
        }
        kind = KINDS.get(number);
        sequence = from.get(JAVA_INT_UNALIGNED, offset + 4);
        bits = from.get(JAVA_LONG_UNALIGNED, offset + 8);
        data = from.get(JAVA_LONG_UNALIGNED, offset + 16);
        length = from.get(JAVA_LONG_UNALIGNED, offset + 24);
        address = from.get(JAVA_LONG_UNALIGNED, offset + 32);
        key = from.get(JAVA_LONG_UNALIGNED, offset + 40);
        ticket = from.get(JAVA_LONG_UNALIGNED, offset + 48);
        return length >= 0;
    }
}
