package dev.weft.link;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Slab;
import java.lang.foreign.ValueLayout;
import java.nio.charset.StandardCharsets;

/**
 * The frames of a link. Each is one message of a path, and its header is that message's eight bytes of data:
 *
 * <pre>
 * bits 63-40  position: in its lane, in units of 8 bytes; or the number of a piece
 * bits 39-32  kind
 * bits 31-0   ticket
 * </pre>
 *
 * Each direction has two lanes. Requests may be held back by the receiving program; answers never are. A sender that
 * takes another path raises its ticket and repeats all that is not acknowledged. The receiver drops what it has had, and
 * whatever has an older ticket. So the two directions change paths by themselves, and nothing has to be agreed.
 */
final class Wire {
    static final int OLDEST_VERSION = 1;
    static final int NEWEST_VERSION = 1;

    /** Requests: a program's message, with its tag. */
    static final int MESSAGE = 1;

    /** Requests: a {@link Request}, and the bytes that go with it. The tag is a message's, or the key of a region. */
    static final int REQUEST = 2;

    /** Answers: the oldest request that wants an answer is done. The payload is its result. */
    static final int DONE = 3;

    /** Answers: the same, with the text of why it was denied. */
    static final int DENIED = 4;

    /** Answers: the same for a long read, whose bytes can be fetched. The tag is their id. */
    static final int OFFERED = 5;

    /** Answers: asks for the bytes whose id is the tag. They come as pieces, in the order of asking. */
    static final int FETCH = 6;

    /** Answers: the text of a {@link LinkAddress} with all the sender's paths. */
    static final int PATHS = 7;

    /** The next bytes that were asked for. It has no tag, so that no path adds a rendezvous of its own. */
    static final int PIECE = 8;

    /** Stands for a piece whose buffer has become unusable. */
    static final int SPOILED = 9;

    /** With the peer's ticket. The tag says how much was taken in: see {@link #acknowledgement}. */
    static final int ACK = 10;

    /** Asks for an acknowledgement, or a {@link #PONG}, on the same path. */
    static final int PING = 11;

    /** With the peer's ticket: it is not admitted on this path. */
    static final int STRANGER = 12;

    /** The sender has closed. */
    static final int GOODBYE = 13;

    /** Answers a ping on another path than the frames take. An acknowledgement there could come too late to be read right. */
    static final int PONG = 14;

    // The greetings of Dialling and Answering. Their tag names the attempt. The first and the last are in every
    // version.
    static final int HELLO = 32;
    static final int CHALLENGE = 33;
    static final int PROOF = 34;
    static final int WELCOME = 35;
    static final int REFUSAL = 36;

    /** More bytes than this stay in their buffer until they are fetched. */
    static final int LONGEST_EAGER = 32 << 10;

    static final int LONGEST_FRAME = Request.LENGTH + LONGEST_EAGER;
    static final int LONGEST_GREETING = 2 * LinkAddress.LONGEST + 256;

    private static final int POSITION_SHIFT = 40;
    private static final int UNIT_SHIFT = 3;

    /** Tickets start anywhere. One further ahead than this is of another link. */
    private static final int MOST_TICKETS_AHEAD = 1 << 20;

    private Wire() {}

    static long header(int kind, int ticket) {
        return (long) kind << Integer.SIZE | Integer.toUnsignedLong(ticket);
    }

    /** What to add to a header to move it on by so many bytes of its lane. */
    static long step(long bytes) {
        return bytes << (POSITION_SHIFT - UNIT_SHIFT);
    }

    /** How many bytes of its lane one header is ahead of another. */
    static long distance(long from, long to) {
        return (positionOf(to) - positionOf(from)) >> (POSITION_SHIFT - UNIT_SHIFT);
    }

    static long pieceHeader(int kind, int ticket, int number) {
        return (long) (char) number << POSITION_SHIFT | header(kind, ticket);
    }

    static int piecesAhead(long header, int ofNumber) {
        return (short) ((header >>> POSITION_SHIFT) - ofNumber);
    }

    /** The headers that the two lanes would have next, and the number of whole pieces, in 24, 24 and 16 bits. */
    static long acknowledgement(long requests, long answers, int pieces) {
        return positionOf(requests) | positionOf(answers) >>> (Long.SIZE - POSITION_SHIFT) | (char) pieces;
    }

    static long answersOf(long acknowledgement) {
        return acknowledgement << (Long.SIZE - POSITION_SHIFT);
    }

    static int kind(long header) {
        return (int) (header >>> Integer.SIZE) & 0xFF;
    }

    static int ticket(long header) {
        return (int) header;
    }

    /** Whether a ticket is the known one or a later one of the same link. */
    static boolean follows(int ticket, int known) {
        return Integer.compareUnsigned(ticket - known, MOST_TICKETS_AHEAD) < 0;
    }

    static boolean isOfLane(int kind) {
        return kind >= MESSAGE && kind <= PATHS;
    }

    static boolean isPiece(int kind) {
        return kind == PIECE || kind == SPOILED;
    }

    static boolean isSignal(int kind) {
        return kind >= ACK && kind <= PONG;
    }

    static boolean isGreeting(int kind) {
        return kind >= HELLO && kind <= REFUSAL;
    }

    static String text(Slab bytes, int at, int length) {
        return new String(bytes.segment().asSlice(at, length).toArray(ValueLayout.JAVA_BYTE), StandardCharsets.UTF_8);
    }

    static FabricException violation(String what) {
        return new FabricException(ErrorCode.PROTOCOL, what);
    }

    static long positionOf(long header) {
        return header & -1L << POSITION_SHIFT;
    }
}
