package dev.weft.libfabric;

import dev.weft.api.Address;
import dev.weft.api.FabricException;
import dev.weft.libfabric.Abi.FiAvAttr;
import dev.weft.libfabric.Abi.FiOpsAv;
import dev.weft.libfabric.Abi.FiOpsDomain;
import dev.weft.libfabric.Abi.FidAv;
import java.util.HashMap;
import java.util.Map;

/** An address vector of the library. Nothing is removed from it, since operations with a removed peer must go on. */
final class NativeVector {
    final long handle;

    private final NativeDomain domain;
    private final Map<Address, Long> indices = new HashMap<>();

    NativeVector(NativeDomain domain) {
        this.domain = domain;
        try (Scratch scratch = new Scratch()) {
            long attributes = scratch.structure();
            Raw.setInt(attributes + FiAvAttr.TYPE, Fi.AV_TABLE);
            Raw.setInt(attributes + FiAvAttr.RX_CTX_BITS, domain.info.has(Fi.NAMED_RX_CTX) ? Scalable.CONTEXT_BITS : 0);
            handle = domain.openInDomain("fi_av_open", FiOpsDomain.AV_OPEN, attributes);
        }
    }

    /** The {@code fi_addr_t} of a peer, or a {@link FabricException}. */
    long indexOf(Address peer) {
        return indices.computeIfAbsent(peer, this::insert);
    }

    void release() {
        domain.library.close(handle);
    }

    private long insert(Address peer) {
        try (Scratch scratch = new Scratch()) {
            long index = scratch.structure();
            int inserted = (int) Raw.call(
                    Raw.method(handle, FidAv.OPS, FiOpsAv.INSERT),
                    handle,
                    scratch.padded(Names.encode(peer)),
                    1,
                    index,
                    0,
                    0);
            if (inserted != 1) {
                throw domain.library.failure(
                        inserted < 0 ? inserted : Fi.EHOSTUNREACH,
                        "cannot add " + peer + " to the library's address vector, which has had " + indices.size()
                                + " peers");
            }
            return Raw.get(index);
        }
    }
}
