package dev.weft.libfabric;

import dev.weft.api.Address;
import dev.weft.libfabric.Abi.FiEpAttr;
import dev.weft.libfabric.Abi.FiInfo;
import dev.weft.libfabric.Abi.FiOpsDomain;
import dev.weft.libfabric.Abi.FidEp;
import java.util.ArrayList;
import java.util.List;

/**
 * A scalable endpoint of the library, with a port for each pair of contexts. Peers can send to a context that has been
 * closed, so the library keeps them all until the last is.
 */
final class Scalable {
    /** How many bits at the top of an {@code fi_addr_t} name a receive context. */
    static final int CONTEXT_BITS = 8;

    private static final String MARK = "?context=";

    final long handle;
    final NativeVector vector;

    private final NativeDomain domain;
    private final List<Port> ports = new ArrayList<>();
    private int open;

    private Scalable(NativeDomain domain, long handle, NativeVector vector) {
        this.domain = domain;
        this.handle = handle;
        this.vector = vector;
        domain.retain();
    }

    /** Returns the first context. */
    static Port open(NativeDomain domain, int contexts) {
        return domain.library.guarded(() -> {
            NativeVector vector = new NativeVector(domain);
            long description = domain.library.copy(domain.description);
            Raw.set(Raw.get(description + FiInfo.EP_ATTR) + FiEpAttr.TX_CTX_CNT, contexts);
            Raw.set(Raw.get(description + FiInfo.EP_ATTR) + FiEpAttr.RX_CTX_CNT, contexts);
            long handle;
            try {
                handle = domain.openInDomain("fi_scalable_ep", FiOpsDomain.SCALABLE_EP, description);
            } catch (RuntimeException e) {
                vector.release();
                throw e;
            } finally {
                domain.library.free(description);
            }
            return new Scalable(domain, handle, vector).start(contexts);
        });
    }

    static Address contextAddress(Address first, int index) {
        return new Address(first.text() + MARK + index);
    }

    /** The address of the endpoint to which one of a context belongs, and any other as it is. */
    static Address endpointOf(Address peer) {
        int mark = peer.text().indexOf(MARK);
        return mark < 0 ? peer : new Address(peer.text().substring(0, mark));
    }

    static int contextOf(Address peer) {
        int mark = peer.text().indexOf(MARK);
        return mark < 0 ? 0 : Integer.parseInt(peer.text().substring(mark + MARK.length()));
    }

    /** Each context is taken once, and then closed like any port. */
    Port take(int index) {
        Port port = ports.get(index);
        open++;
        domain.ports.add(port);
        return port;
    }

    void contextClosed() {
        if (--open == 0) {
            destroy();
        }
    }

    private Port start(int contexts) {
        try {
            domain.library.bind(handle, vector.handle, 0);
            for (int index = 0; index < contexts; index++) {
                ports.add(Port.ofContexts(domain, this, index));
            }
            domain.library.enable(handle);
            return take(0);
        } catch (RuntimeException e) {
            destroy();
            throw e;
        }
    }

    long openContext(String call, int entry, int index) {
        return domain.library.open(
                call, out -> Raw.call(Raw.method(handle, FidEp.OPS, entry), handle, index, 0, out, 0, 0));
    }

    private void destroy() {
        ports.forEach(Port::destroy);
        if (domain.library.close(handle)) {
            vector.release();
        }
        domain.release();
    }
}
