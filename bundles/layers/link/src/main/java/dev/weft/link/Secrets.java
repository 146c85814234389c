package dev.weft.link;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.spi.AddressTable;
import java.security.InvalidKeyException;
import java.security.NoSuchAlgorithmException;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** This endpoint's secret, and the proofs that are made with it or with a peer's. */
final class Secrets {
    static final int LENGTH = 16;
    static final int PROOF_LENGTH = 32;

    private static final String ALGORITHM = "HmacSHA256";
    private static final SecureRandom RANDOM = new SecureRandom();

    private final AddressTable addresses;
    private final Mac mac;
    private final SecretKey own;
    private final boolean travels;

    Secrets(@Nullable SecretKey authKey, AddressTable addresses) {
        this.addresses = addresses;
        travels = authKey == null;
        own = authKey != null ? authKey : new SecretKeySpec(randomBytes(), ALGORITHM);
        try {
            mac = Mac.getInstance(ALGORITHM);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("every JDK has " + ALGORITHM, e);
        }
    }

    static byte[] randomBytes() {
        byte[] bytes = new byte[LENGTH];
        RANDOM.nextBytes(bytes);
        return bytes;
    }

    static long randomLong() {
        return RANDOM.nextLong();
    }

    /** Throws {@link IllegalArgumentException} if the address has a secret that cannot be one. */
    static @Nullable SecretKey of(Address address) {
        if (address.secret().isEmpty()) {
            return null;
        } else if (!address.secret().matches("[\\w-]{22}")) {
            throw new IllegalArgumentException(
                    "the secret of '" + address + "' is damaged: it is 22 letters, digits, _ and -");
        }
        return new SecretKeySpec(Base64.getUrlDecoder().decode(address.secret()), ALGORITHM);
    }

    /** The endpoint's address as it is given out. */
    Address complete(Address address) {
        return travels
                ? new Address(address.text() + "#"
                        + Base64.getUrlEncoder().withoutPadding().encodeToString(own.getEncoded()))
                : address;
    }

    SecretKey own() {
        return own;
    }

    /** The one in a peer's address, if the program has given one. */
    @Nullable
    SecretKey ofPeer(Address peer) {
        long number = addresses.numberOf(peer);
        return number == AddressVector.UNKNOWN ? null : of(addresses.wholeAddressOf(number));
    }

    /** Signs the kind of a greeting, and all that was said up to its end. */
    byte[] prove(SecretKey key, int kind, byte[]... transcript) {
        try {
            mac.init(key);
        } catch (InvalidKeyException e) {
            throw new IllegalArgumentException("the auth key does not suit " + ALGORITHM, e);
        }
        mac.update((byte) kind);
        Stream.of(transcript).forEach(mac::update);
        return mac.doFinal();
    }
}
