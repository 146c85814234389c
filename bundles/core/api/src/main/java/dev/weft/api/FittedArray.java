package dev.weft.api;

/**
 * The buffer of a receive whose message has an unknown length. The array is made when a message matches.
 *
 * {@snippet :
 * FittedArray in = new FittedArray(1 << 20);
 * endpoint.receiveTagged(in, AddressVector.ANY, 7, 0, 1);
 * queue.await(_ -> System.out.println(in.bytes().length), Duration.ofSeconds(1));
 * }
 */
public final class FittedArray {
    private static final byte[] NOTHING = {};

    private final int limit;
    private byte[] bytes = NOTHING;

    /** A message that is longer than the limit is dropped, and its receive fails with {@link ErrorCode#TRUNCATED}. */
    public FittedArray(int limit) {
        if (limit < 0) {
            throw new IllegalArgumentException("the limit is negative: " + limit);
        }
        this.limit = limit;
    }

    public int limit() {
        return limit;
    }

    /** The message, once the receive has succeeded. */
    public byte[] bytes() {
        return bytes;
    }

    /** For the endpoint: makes the array. */
    public byte[] fit(int length) {
        bytes = new byte[length];
        return bytes;
    }
}
