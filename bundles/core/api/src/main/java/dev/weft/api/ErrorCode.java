package dev.weft.api;

/** The kind of a failure, with libfabric's number for it. */
public enum ErrorCode {
    /** {@code FI_EIO}: the system refused, for a reason that the message gives. */
    IO(5),
    /** {@code FI_ENOMEM}. */
    NO_MEMORY(12),
    /** {@code FI_EACCES}: the rights do not allow it, or a peer has no region with that key and range. */
    ACCESS(13),
    /** {@code FI_EFAULT}: a buffer was closed, here or at the sender, before its operation ended. */
    BAD_BUFFER(14),
    /** {@code FI_ENODEV}: the provider of an offer is not installed. */
    NO_DEVICE(19),
    /** {@code FI_EINVAL}: a parameter or a hint has a value that is not allowed. */
    INVALID(22),
    /** {@code FI_ENOSYS}: the hints ask for a newer API than this one. */
    NOT_IMPLEMENTED(38),
    /** {@code FI_ENOMSG}: a peek found no message. */
    NO_MESSAGE(42),
    /** {@code FI_ENODATA}: no provider meets the hints. */
    NO_MATCH(61),
    /** {@code FI_EADDRINUSE}: the local address cannot be used. */
    ADDRESS_IN_USE(98),
    /** {@code FI_ECONNABORTED}: the peer broke the protocol. */
    PROTOCOL(103),
    /** {@code FI_ESHUTDOWN}: the provider was uninstalled. */
    PROVIDER_GONE(108),
    /** {@code FI_ETIMEDOUT}. */
    TIMED_OUT(110),
    /** {@code FI_ECONNREFUSED}: the peer rejected the connection. */
    REJECTED(111),
    /** {@code FI_EHOSTUNREACH}: the peer has closed, has died or was never there. */
    PEER_UNREACHABLE(113),
    /** {@code FI_ECANCELED}. */
    CANCELLED(125),
    /** {@code FI_ETRUNC}: the message was longer than the buffer, which holds its start. */
    TRUNCATED(265),
    /** {@code FI_ENOKEY}: another region has the key. */
    KEY_IN_USE(266);

    private final int number;

    ErrorCode(int number) {
        this.number = number;
    }

    public int number() {
        return number;
    }
}
