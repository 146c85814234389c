package dev.weft.libfabric;

import dev.weft.api.EndpointType;
import dev.weft.engine.system.SystemLibrary;
import dev.weft.libfabric.Abi.FiDomainAttr;
import dev.weft.libfabric.Abi.FiEpAttr;
import dev.weft.libfabric.Abi.FiFabricAttr;
import dev.weft.libfabric.Abi.FiInfo;
import dev.weft.libfabric.Abi.FiRxAttr;
import dev.weft.libfabric.Abi.FiTxAttr;
import java.util.Locale;

/**
 * What Weft uses of an {@code fi_info}.
 *
 * @param provider with the layers on it
 * @param source the bytes of its address, or none
 * @param prefix how many bytes in front of each message belong to the provider
 * @param tagBits the bits of a tag that travel
 * @param contexts the most that a scalable endpoint can have
 */
@SuppressWarnings("ArrayRecordComponent")
record Info(
        String provider,
        String fabric,
        String domain,
        int type,
        long capabilities,
        long modes,
        int registration,
        int format,
        byte[] source,
        int protocol,
        String protocolName,
        int protocolVersion,
        boolean ordered,
        long messageSize,
        long injectSize,
        int prefix,
        long tagBits,
        int dataSize,
        int keySize,
        int transmits,
        int receives,
        int contexts,
        boolean isOfFirstVersion) {
    /** A completion queue has room for both queues, and some providers would have it take megabytes. */
    private static final int LONGEST_QUEUE = 4096;

    /** A message may have to be staged whole, on both sides. */
    private static final long LONGEST_MESSAGE = Integer.MAX_VALUE;

    static Info read(Library library, long info) {
        long transmit = Raw.get(info + FiInfo.TX_ATTR);
        long receive = Raw.get(info + FiInfo.RX_ATTR);
        long endpoint = Raw.get(info + FiInfo.EP_ATTR);
        long domain = Raw.get(info + FiInfo.DOMAIN_ATTR);
        long modes = Raw.get(info + FiInfo.MODE) | Raw.get(transmit + FiTxAttr.MODE) | Raw.get(receive + FiRxAttr.MODE);
        long tagFormat = Raw.get(endpoint + FiEpAttr.MEM_TAG_FORMAT);
        int prefix = (modes & Fi.MSG_PREFIX) == 0 ? 0 : (int) size(endpoint + FiEpAttr.MSG_PREFIX_SIZE);
        return new Info(
                providerOf(info),
                text(Raw.get(info + FiInfo.FABRIC_ATTR) + FiFabricAttr.NAME),
                text(domain + FiDomainAttr.NAME),
                Raw.getInt(endpoint + FiEpAttr.TYPE),
                Raw.get(info + FiInfo.CAPS),
                modes,
                Raw.getInt(domain + FiDomainAttr.MR_MODE),
                Raw.getInt(info + FiInfo.ADDR_FORMAT),
                Raw.bytes(Raw.get(info + FiInfo.SRC_ADDR), Raw.get(info + FiInfo.SRC_ADDRLEN)),
                Raw.getInt(endpoint + FiEpAttr.PROTOCOL),
                library.protocolAt(endpoint + FiEpAttr.PROTOCOL),
                Raw.getInt(endpoint + FiEpAttr.PROTOCOL_VERSION),
                (Raw.get(transmit + FiTxAttr.MSG_ORDER) & Raw.get(receive + FiRxAttr.MSG_ORDER) & Fi.ORDER_SAS) != 0,
                Math.min(size(endpoint + FiEpAttr.MAX_MSG_SIZE), LONGEST_MESSAGE) - prefix,
                size(transmit + FiTxAttr.INJECT_SIZE),
                prefix,
                tagFormat == 0 ? -1 : -1L >>> Long.numberOfLeadingZeros(tagFormat),
                Math.clamp(size(domain + FiDomainAttr.CQ_DATA_SIZE), 0, Long.BYTES),
                Math.clamp(size(domain + FiDomainAttr.MR_KEY_SIZE), 0, Long.BYTES),
                Math.clamp(size(transmit + FiTxAttr.SIZE), 1, LONGEST_QUEUE),
                Math.clamp(size(receive + FiRxAttr.SIZE), 1, LONGEST_QUEUE),
                Math.clamp(
                        Math.min(size(domain + FiDomainAttr.MAX_EP_TX_CTX), size(domain + FiDomainAttr.MAX_EP_RX_CTX)),
                        1,
                        1 << Scalable.CONTEXT_BITS),
                library.version().startsWith("1."));
    }

    static String providerOf(long info) {
        return text(Raw.get(info + FiInfo.FABRIC_ATTR) + FiFabricAttr.PROV_NAME).toLowerCase(Locale.ROOT);
    }

    boolean has(long capability) {
        return (capabilities & capability) == capability;
    }

    boolean needs(int registrationMode) {
        return (registration & registrationMode) != 0;
    }

    /** Whether peers reach into this process's memory by themselves, and an inject has left when its call returns. */
    boolean sharesMemory() {
        return protocol == Fi.PROTO_SHM || protocolName.equals("SM2");
    }

    EndpointType endpointType() {
        return switch (type) {
            case Fi.EP_MSG -> EndpointType.CONNECTED;
            case Fi.EP_DGRAM -> EndpointType.DATAGRAM;
            default -> EndpointType.RELIABLE_DATAGRAM;
        };
    }

    private static String text(long field) {
        return SystemLibrary.text(Raw.get(field));
    }

    private static long size(long field) {
        long size = Raw.get(field);
        return size < 0 ? Long.MAX_VALUE : size;
    }
}
