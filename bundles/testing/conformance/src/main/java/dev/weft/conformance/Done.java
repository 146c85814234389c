package dev.weft.conformance;

import dev.weft.api.Address;
import dev.weft.api.Completion;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import org.jspecify.annotations.Nullable;

/** A copy of a {@link Completion}. */
public record Done(
        long context,
        int flags,
        long length,
        long messageLength,
        long offset,
        long tag,
        long data,
        long peer,
        @Nullable Address unknownSource,
        @Nullable FabricException error) {

    public static Done of(Completion view) {
        return new Done(
                view.context(),
                view.flags(),
                view.length(),
                view.messageLength(),
                view.offset(),
                view.tag(),
                view.data(),
                view.peer(),
                view.unknownSource(),
                view.error());
    }

    public static Done success(long context, int flags, long length, long tag, long data, long peer) {
        return new Done(context, flags, length, length, 0, tag, data, peer, null, null);
    }

    public @Nullable ErrorCode code() {
        return error == null ? null : error.code();
    }

    /** Returns this, or throws its error. */
    public Done succeeded() {
        if (error != null) {
            throw new AssertionError("operation " + context + " failed", error);
        }
        return this;
    }
}
