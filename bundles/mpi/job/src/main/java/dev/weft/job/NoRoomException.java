package dev.weft.job;

/** A {@linkplain Messages#BOUNDED bounded} send found no room, and nothing was sent ({@code MPIX_ERR_EAGAIN}). */
public final class NoRoomException extends RuntimeException {
    private static final long serialVersionUID = 1;

    public NoRoomException(String message) {
        super(message);
    }
}
