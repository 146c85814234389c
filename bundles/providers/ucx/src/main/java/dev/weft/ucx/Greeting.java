package dev.weft.ucx;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weft.api.Address;
import dev.weft.engine.Slab;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * A HELLO or a GOODBYE. Each side of a link sends one HELLO, whether or not it has had the other's, so that two that
 * call at once need no rule. In its first word the protocol's version stands in place of a link.
 *
 * <pre>word | from | to | name, a space, worker</pre>
 *
 * @param last whether the sender's worker is closing; the word's number is then 1
 * @param from the sender's id for the link
 * @param to the receiver's, or 0 if the sender has not heard it
 * @param name what the program knows the sender by
 * @param worker where UCX reaches the sender
 */
record Greeting(int kind, boolean last, long from, long to, Address name, Address worker) {
    static final int VERSION = 1;

    private static final long MAGIC = 0x57_45_46_54_00L + VERSION;
    private static final int HEADER = 24;

    /** With a host in digits, so that nothing has to be looked up. */
    private static final Pattern SOCKET_NAME =
            Pattern.compile("fi_sockaddr_in6?://(\\d+(\\.\\d+){3}|\\[[0-9a-f:.]+]):\\d{1,5}");

    /** Returns null for what is no greeting of this version. */
    static @Nullable Greeting read(Slab bytes, int at, int length) {
        if (length <= HEADER || length > Frame.LONGEST || Frame.link(bytes.get(at)) != MAGIC) {
            return null;
        }
        byte[] text = new byte[length - HEADER];
        bytes.read(at + HEADER, text, 0, text.length);
        String[] names = new String(text, US_ASCII).split(" ", 2);
        long from = bytes.get(at + Long.BYTES);
        if (from <= 0
                || from >> Frame.LINK_BITS != 0
                || (names.length == 2 && !SOCKET_NAME.matcher(names[0]).matches())) {
            return null;
        }
        Address worker = new Address(names[names.length - 1]);
        try {
            UcxAddresses.bytesOf(worker);
        } catch (IllegalArgumentException _) {
            return null;
        }
        return new Greeting(
                Frame.kind(bytes.get(at)),
                Frame.number(bytes.get(at)) == 1,
                from,
                bytes.get(at + 2 * Long.BYTES),
                new Address(names[0]),
                worker);
    }

    byte[] bytes() {
        byte[] text = (name.equals(worker) ? name.text() : name + " " + worker).getBytes(US_ASCII);
        return ByteBuffer.allocate(HEADER + text.length)
                .order(ByteOrder.nativeOrder())
                .putLong(Frame.word(kind, 0, last ? 1 : 0, MAGIC))
                .putLong(from)
                .putLong(to)
                .put(text)
                .array();
    }
}
