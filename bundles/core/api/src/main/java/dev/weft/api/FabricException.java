package dev.weft.api;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** A failure that is not the caller's misuse. It is thrown by discovery and opening, and carried by completions. */
public final class FabricException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final ErrorCode code;

    public FabricException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public FabricException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause);
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }
}
