package dev.weft.ucx;

import dev.weft.api.Address;
import dev.weft.engine.net.SocketAddresses;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.zip.CRC32;

/**
 * A worker's address as text: {@code fi_ucx://}, then its bytes and their CRC-32 in Base64. UCX checks no address, and
 * reads past the end of one that has been cut or mistyped.
 */
final class UcxAddresses {
    static final String SCHEME = "fi_ucx://";

    /** So that a greeting holds it. */
    static final int LONGEST = 8000;

    private UcxAddresses() {}

    static boolean isOfWorker(Address address) {
        return address.text().startsWith(SCHEME);
    }

    static Address of(byte[] worker) {
        ByteBuffer checked =
                ByteBuffer.allocate(worker.length + Integer.BYTES).put(worker).putInt(checksum(worker));
        return new Address(SCHEME + Base64.getUrlEncoder().withoutPadding().encodeToString(checked.array()));
    }

    /** Throws {@link IllegalArgumentException} unless the text is whole. */
    static byte[] bytesOf(Address address) {
        String text = address.text();
        if (isOfWorker(address) && text.length() <= LONGEST && text.length() >= SCHEME.length() + 8) {
            try {
                byte[] checked = Base64.getUrlDecoder().decode(text.substring(SCHEME.length()));
                byte[] worker = Arrays.copyOf(checked, checked.length - Integer.BYTES);
                if (of(worker).equals(address)) {
                    return worker;
                }
            } catch (IllegalArgumentException _) {
                // As below.
            }
        }
        throw new IllegalArgumentException("'" + address + "' is no ucx address, or has been cut or changed");
    }

    /** A worker's address, or a host and a service for that host's name server. */
    static Address canonical(Address address) {
        if (isOfWorker(address)) {
            bytesOf(address);
            return address;
        }
        InetSocketAddress name;
        try {
            name = SocketAddresses.parse(address);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(e.getMessage() + ", nor does it start with " + SCHEME, e);
        }
        if (name.getPort() == 0 || name.getAddress().isAnyLocalAddress()) {
            throw new IllegalArgumentException("'" + address + "' names no particular host and service");
        }
        return SocketAddresses.format(name);
    }

    private static int checksum(byte[] bytes) {
        CRC32 checksum = new CRC32();
        checksum.update(bytes);
        return (int) checksum.getValue();
    }
}
