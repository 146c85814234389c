package dev.weft.libfabric;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.libfabric.Abi.FiDomainAttr;
import dev.weft.libfabric.Abi.FiEpAttr;
import dev.weft.libfabric.Abi.FiFabricAttr;
import dev.weft.libfabric.Abi.FiInfo;
import dev.weft.libfabric.Abi.FiRxAttr;
import dev.weft.libfabric.Abi.FiTxAttr;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * A call of {@code fi_getinfo} that takes on every duty that the bridge can meet. The domain's gate lets one thread in at
 * a time and its scheduler polls, so the library is asked for no locks and no threads.
 *
 * @param like the entry to find again, or null for all of the provider's
 * @param capabilities 0 for all that it has
 * @param local where to listen, for a provider with IP addresses
 */
record Query(
        String provider,
        @Nullable Info like,
        long capabilities,
        @Nullable InetSocketAddress local) {
    private static final long MODES = Fi.CONTEXT | Fi.CONTEXT2 | Fi.MSG_PREFIX | Fi.RX_CQ_DATA;
    private static final int REGISTRATION = Fi.MR_LOCAL | Fi.MR_ALLOCATED | Fi.MR_PROV_KEY | Fi.MR_ENDPOINT;
    private static final long STRDUP = Raw.libc("strdup");

    Query onAnyPort() {
        return local == null
                ? this
                : new Query(provider, like, capabilities, new InetSocketAddress(local.getAddress(), 0));
    }

    List<Info> list(Library library) {
        List<Info> found = new ArrayList<>();
        visit(library, info -> found.add(Info.read(library, info)));
        return found;
    }

    /** The first {@code fi_info} that answers, which the caller frees. */
    long first(Library library) {
        List<Long> first = new ArrayList<>();
        visit(library, info -> {
            if (first.isEmpty()) {
                first.add(library.copy(info));
            }
        });
        if (first.isEmpty()) {
            throw new FabricException(
                    ErrorCode.NO_DEVICE,
                    "libfabric's " + provider + " no longer makes this offer" + (local == null ? "" : " at " + local));
        }
        return first.getFirst();
    }

    /**
     * Virtual addresses are accepted only from a provider that insists. Given the choice, shm takes them as leave to
     * write into its peers without a look at the key or the range.
     */
    private void visit(Library library, LongConsumer visitor) {
        if (!visit(library, REGISTRATION, visitor)) {
            visit(library, REGISTRATION | Fi.MR_VIRT_ADDR, visitor);
        }
    }

    private boolean visit(Library library, int registration, LongConsumer visitor) {
        long hints = library.copy(0);
        long list = 0;
        try {
            fill(hints, registration);
            list = local == null
                    ? library.find(null, null, 0, hints)
                    : library.find(
                            local.getAddress().getHostAddress(), Integer.toString(local.getPort()), Fi.SOURCE, hints);
            boolean any = false;
            for (long info = list; info != 0; info = Raw.get(info + FiInfo.NEXT)) {
                // A core's name also brings the layers on it.
                if ((";" + Info.providerOf(info)).endsWith(";" + provider)) {
                    visitor.accept(info);
                    any = true;
                }
            }
            return any;
        } finally {
            library.free(list);
            library.free(hints);
        }
    }

    private void fill(long hints, int registration) {
        long domain = Raw.get(hints + FiInfo.DOMAIN_ATTR);
        Raw.set(hints + FiInfo.CAPS, capabilities);
        Raw.set(hints + FiInfo.MODE, MODES);
        Raw.setInt(domain + FiDomainAttr.MR_MODE, registration);
        Raw.setInt(domain + FiDomainAttr.THREADING, Fi.THREAD_DOMAIN);
        Raw.setInt(domain + FiDomainAttr.DATA_PROGRESS, Fi.PROGRESS_MANUAL);
        setText(Raw.get(hints + FiInfo.FABRIC_ATTR) + FiFabricAttr.PROV_NAME, provider);
        if (like != null) {
            long order = like.ordered() ? Fi.ORDER_SAS : 0;
            Raw.setInt(Raw.get(hints + FiInfo.EP_ATTR) + FiEpAttr.TYPE, like.type());
            Raw.setInt(hints + FiInfo.ADDR_FORMAT, like.format());
            Raw.set(Raw.get(hints + FiInfo.TX_ATTR) + FiTxAttr.MSG_ORDER, order);
            Raw.set(Raw.get(hints + FiInfo.RX_ATTR) + FiRxAttr.MSG_ORDER, order);
            Raw.setInt(domain + FiDomainAttr.AV_TYPE, like.type() == Fi.EP_MSG ? 0 : Fi.AV_TABLE);
            Raw.set(domain + FiDomainAttr.CQ_DATA_SIZE, like.dataSize());
            setText(domain + FiDomainAttr.NAME, like.domain());
        }
    }

    /** {@code fi_freeinfo} frees it. */
    private static void setText(long field, String text) {
        try (Scratch scratch = new Scratch()) {
            Raw.set(field, Raw.call(STRDUP, scratch.text(text), 0, 0));
        }
    }
}
