package dev.weft.engine.domain;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.FabricException;
import dev.weft.api.PeerPath;
import dev.weft.spi.Incident;
import dev.weft.spi.Tap;
import java.lang.reflect.Method;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A tap and those inside it. A call passes them from the outermost in, and what comes back from the innermost out. Whatever
 * one throws stays here.
 */
final class TapChain implements Tap {
    private static final Tap SILENT = new Tap() {};

    private final Consumer<Throwable> onFault;
    private final Set<String> overridden;
    private Tap tap;
    private @Nullable TapChain inner;

    TapChain(Tap tap, Consumer<Throwable> onFault) {
        this.tap = tap;
        this.onFault = onFault;
        overridden = Stream.of(tap.getClass().getMethods())
                .filter(method -> method.getDeclaringClass() != Tap.class)
                .map(Method::getName)
                .collect(Collectors.toSet());
    }

    /** Returns this. */
    TapChain around(@Nullable TapChain inner) {
        this.inner = inner;
        return this;
    }

    /** An endpoint spends nothing on telling of what no tap cares about. */
    boolean anyOverrides(String name) {
        return overridden.contains(name) || (inner != null && inner.anyOverrides(name));
    }

    @Override
    public void sending(
            int id, int flags, Object buffer, long offset, long length, long peer, long tag, long data, long context) {
        try {
            tap.sending(id, flags, buffer, offset, length, peer, tag, data, context);
        } catch (Throwable e) {
            fail(e);
        }
        if (inner != null) {
            inner.sending(id, flags, buffer, offset, length, peer, tag, data, context);
        }
    }

    @Override
    public void receiving(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long source,
            long tag,
            long ignore,
            long context) {
        try {
            tap.receiving(id, flags, buffer, offset, length, source, tag, ignore, context);
        } catch (Throwable e) {
            fail(e);
        }
        if (inner != null) {
            inner.receiving(id, flags, buffer, offset, length, source, tag, ignore, context);
        }
    }

    @Override
    public void accessing(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            long data,
            long context) {
        try {
            tap.accessing(id, flags, buffer, offset, length, peer, address, data, context);
        } catch (Throwable e) {
            fail(e);
        }
        if (inner != null) {
            inner.accessing(id, flags, buffer, offset, length, peer, address, data, context);
        }
    }

    @Override
    public void updating(
            int id,
            int flags,
            Object buffer,
            long offset,
            long length,
            long peer,
            long address,
            AtomicOperation operation,
            AtomicType type,
            long context) {
        try {
            tap.updating(id, flags, buffer, offset, length, peer, address, operation, type, context);
        } catch (Throwable e) {
            fail(e);
        }
        if (inner != null) {
            inner.updating(id, flags, buffer, offset, length, peer, address, operation, type, context);
        }
    }

    @Override
    public void cancelling(long context) {
        try {
            tap.cancelling(context);
        } catch (Throwable e) {
            fail(e);
        }
        if (inner != null) {
            inner.cancelling(context);
        }
    }

    @Override
    public void forgetting(long peer) {
        try {
            tap.forgetting(peer);
        } catch (Throwable e) {
            fail(e);
        }
        if (inner != null) {
            inner.forgetting(peer);
        }
    }

    @Override
    public void closing(FabricException cause) {
        try {
            tap.closing(cause);
        } catch (Throwable e) {
            fail(e);
        }
        if (inner != null) {
            inner.closing(cause);
        }
    }

    @Override
    public void returned(int id, int flags, boolean accepted) {
        if (inner != null) {
            inner.returned(id, flags, accepted);
        }
        try {
            tap.returned(id, flags, accepted);
        } catch (Throwable e) {
            fail(e);
        }
    }

    @Override
    public void completed(
            int id,
            int flags,
            long length,
            long peer,
            long tag,
            long data,
            long context,
            @Nullable FabricException error) {
        if (inner != null) {
            inner.completed(id, flags, length, peer, tag, data, context, error);
        }
        try {
            tap.completed(id, flags, length, peer, tag, data, context, error);
        } catch (Throwable e) {
            fail(e);
        }
    }

    @Override
    public void noticed(Incident incident, long peer, long amount) {
        if (inner != null) {
            inner.noticed(incident, peer, amount);
        }
        try {
            tap.noticed(incident, peer, amount);
        } catch (Throwable e) {
            fail(e);
        }
    }

    @Override
    public void pathChanged(PeerPath path) {
        if (inner != null) {
            inner.pathChanged(path);
        }
        try {
            tap.pathChanged(path);
        } catch (Throwable e) {
            fail(e);
        }
    }

    /** Ends this tap alone. A call that is under way may still pass through. */
    void end() {
        Tap last = tap;
        tap = SILENT;
        try {
            last.detached();
        } catch (Throwable e) {
            onFault.accept(e);
        }
    }

    private void fail(Throwable cause) {
        onFault.accept(cause);
        end();
    }
}
