package dev.weft.api;

import static java.util.Objects.requireNonNull;

import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A failure that is not the caller's misuse. It is thrown by discovery and opening, and carried by completions.
 *
 * <p>An ordinary exception keeps alive every class on its stack. This one keeps its trace and its causes as text, so
 * that a program that holds it does not hold an uninstalled provider.
 */
public final class FabricException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private static final int MOST_CAUSES = 8;

    private final ErrorCode code;

    public FabricException(ErrorCode code, String message) {
        this(code, message, null);
    }

    public FabricException(ErrorCode code, String message, @Nullable Throwable cause) {
        super(message, cause == null ? null : new Copy(cause, MOST_CAUSES));
        setStackTrace(Stream.of(new Throwable().getStackTrace())
                .dropWhile(frame -> frame.getClassName().equals(FabricException.class.getName()))
                .toArray(StackTraceElement[]::new));
        this.code = code;
    }

    public ErrorCode code() {
        return code;
    }

    @Override
    public String getMessage() {
        return requireNonNull(super.getMessage());
    }

    @Override
    public synchronized Throwable fillInStackTrace() {
        return this;
    }

    private static final class Copy extends Exception {
        private static final long serialVersionUID = 1;

        Copy(Throwable original, int depth) {
            super(
                    original.toString(),
                    depth == 1 || original.getCause() == null ? null : new Copy(original.getCause(), depth - 1));
            setStackTrace(original.getStackTrace());
        }

        @Override
        public synchronized Throwable fillInStackTrace() {
            return this;
        }
    }
}
