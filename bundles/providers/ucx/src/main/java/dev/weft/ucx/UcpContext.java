package dev.weft.ucx;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.system.SystemLibrary;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.regex.Pattern;

/** A {@code ucp_context_h}: the transports and devices that UCX has found. Open it inside {@link SystemLibrary#guarded}. */
record UcpContext(long handle) implements AutoCloseable {
    private static final Pattern RESOURCE = Pattern.compile("resource +\\d+ *:.* (\\S+/\\S+)");

    static UcpContext open() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment result = arena.allocate(JAVA_LONG);
            Ucp.check(Ucp.Function.CONFIG_READ, 0, 0, result.address());
            long config = result.get(JAVA_LONG, 0);
            MemorySegment parameters = Ucp.structure(arena, Abi.CONTEXT_FIELDS.value);
            parameters.set(JAVA_LONG, Abi.CONTEXT_FEATURES.value, Abi.FEATURES.value);
            try {
                Ucp.check(
                        Ucp.Function.INIT_VERSION,
                        UcxLibrary.MAJOR,
                        UcxLibrary.OLDEST_MINOR,
                        parameters.address(),
                        config,
                        result.address());
            } finally {
                Ucp.call(Ucp.Function.CONFIG_RELEASE, config);
            }
            return new UcpContext(result.get(JAVA_LONG, 0));
        }
    }

    /** Such as {@code posix/memory} and {@code rc_mlx5/mlx5_0:1}. UCP only prints them. */
    List<String> resources() throws IOException {
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment text = arena.allocate(JAVA_LONG);
            long stream = Ucp.call(
                    "open_memstream", text.address(), arena.allocate(JAVA_LONG).address());
            if (stream == 0) {
                throw new IOException("no memory is left");
            }
            Ucp.call(Ucp.Function.CONTEXT_PRINT_INFO, handle, stream);
            Ucp.call("fclose", stream);
            String printed = SystemLibrary.text(text.get(JAVA_LONG, 0));
            Ucp.call("free", text.get(JAVA_LONG, 0));
            return RESOURCE.matcher(printed)
                    .results()
                    .map(found -> found.group(1))
                    .toList();
        }
    }

    @Override
    public void close() {
        Ucp.call(Ucp.Function.CLEANUP, handle);
    }
}
