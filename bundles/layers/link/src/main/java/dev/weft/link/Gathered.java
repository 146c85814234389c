package dev.weft.link;

import dev.weft.api.FabricException;
import dev.weft.engine.Inbound;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the bytes of a greeting, or drops those of a frame that nobody wants. */
final class Gathered extends Inbound {
    private final byte @Nullable [] bytes;
    private final Consumer<byte[]> onWhole;

    Gathered(int length, Consumer<byte[]> onWhole) {
        this(new byte[length], length, onWhole);
    }

    private Gathered(byte @Nullable [] bytes, long length, Consumer<byte[]> onWhole) {
        this.bytes = bytes;
        this.onWhole = onWhole;
        start(length);
    }

    static Inbound nowhere(long length) {
        return new Gathered(null, length, _ -> {});
    }

    @Override
    public @Nullable Object buffer() {
        return bytes;
    }

    @Override
    public long offset() {
        return position();
    }

    @Override
    public long contiguous() {
        return remaining();
    }

    @Override
    public void spoil(FabricException cause) {
        throw new AssertionError("an array cannot be closed", cause);
    }

    @Override
    public void complete() {
        if (bytes != null) {
            onWhole.accept(bytes);
        }
    }

    @Override
    public void fail(FabricException cause) {}
}
