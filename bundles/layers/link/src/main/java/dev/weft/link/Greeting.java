package dev.weft.link;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

/**
 * The payloads of the handshake. Each path is admitted by itself, and the one who dials proves first, so that a stranger
 * gets nothing to guess a key from.
 *
 * <pre>
 * hello      oldest and newest version (a byte each), 16 random bytes
 * challenge  the highest version of both, 16 random bytes
 * proof      a {@link Claim}, HMAC-SHA256
 * welcome    the life of the answering link, or 0 if the claim knows of an earlier one; HMAC-SHA256
 * refusal    a {@link Refusal}'s ordinal, oldest and newest version
 * </pre>
 */
final class Greeting {
    /** Why a peer is not admitted. */
    enum Refusal {
        NO_COMMON_VERSION,
        OTHER_ENDPOINT,
        WRONG_SECRET
    }

    /** Who dials whom. It names the target, so that nobody can pass a proof on to another endpoint. */
    record Claim(long life, long yourLife, Address from, Address to) {
        /** Throws {@link FabricException} if the bytes are none. */
        static Claim decode(byte[] bytes) {
            int lives = 2 * Long.BYTES;
            List<String> addresses = bytes.length < lives
                    ? List.of()
                    : new String(bytes, lives, bytes.length - lives, StandardCharsets.UTF_8)
                            .lines()
                            .toList();
            if (addresses.size() != 2) {
                throw Wire.violation("its proof is malformed");
            }
            ByteBuffer numbers = ByteBuffer.wrap(bytes);
            return new Claim(
                    numbers.getLong(),
                    numbers.getLong(),
                    new Address(addresses.getFirst()),
                    new Address(addresses.getLast()));
        }

        byte[] encode() {
            return join(number(life), number(yourLife), (from + "\n" + to).getBytes(StandardCharsets.UTF_8));
        }
    }

    private Greeting() {}

    static byte[] number(long value) {
        return ByteBuffer.allocate(Long.BYTES).putLong(value).array();
    }

    static byte[] join(byte[]... parts) {
        ByteArrayOutputStream whole = new ByteArrayOutputStream();
        Stream.of(parts).forEach(whole::writeBytes);
        return whole.toByteArray();
    }

    /** What a signed greeting says. */
    static byte[] bodyOf(byte[] signed) {
        return Arrays.copyOf(signed, Math.max(0, signed.length - Secrets.PROOF_LENGTH));
    }

    static boolean isSignedWith(byte[] signed, byte[] proof) {
        return MessageDigest.isEqual(proof, Arrays.copyOfRange(signed, bodyOf(signed).length, signed.length));
    }
}
