package dev.weft.cli.info;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.Attributes;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Limit;
import dev.weft.api.Limits;
import dev.weft.api.Offer;

/** An offer under the names, and in the order, that {@code fi_info} gives it. */
final class OfferFields {
    private OfferFields() {}

    static Fields brief(Offer offer) {
        return new Fields()
                .with("fabric", offer.fabric())
                .with("domain", offer.domain())
                .with("version", offer.providerVersion())
                .with("type", offer.endpointType())
                .with("protocol", protocol(offer));
    }

    static Fields whole(Offer offer) {
        Attributes all = offer.attributes();
        Limits limits = offer.limits();
        return new Fields()
                .with("caps", all.capabilities())
                .with("mode", all.modes())
                .with("addr_format", all.addressFormat(), "FI_FORMAT_UNSPEC")
                .with("src_addr", offer.localAddress())
                .with("dest_addr", offer.remoteAddress())
                .with(
                        "fi_tx_attr",
                        context(all.transmit())
                                .with(
                                        limits,
                                        Limit.INJECT_SIZE,
                                        Limit.SENDS_PER_PEER,
                                        Limit.TRANSMIT_VECTORS,
                                        Limit.RMA_VECTORS))
                .with(
                        "fi_rx_attr",
                        context(all.receive())
                                .with(limits, Limit.UNEXPECTED_BYTES, Limit.RECEIVES, Limit.RECEIVE_VECTORS))
                .with(
                        "fi_ep_attr",
                        new Fields()
                                .with("type", offer.endpointType())
                                .with("protocol", protocol(offer))
                                .with(
                                        limits,
                                        Limit.PROTOCOL_VERSION,
                                        Limit.MESSAGE_SIZE,
                                        Limit.MESSAGE_PREFIX_SIZE,
                                        Limit.TRANSMIT_CONTEXTS,
                                        Limit.RECEIVE_CONTEXTS))
                .with("fi_domain_attr", domain(offer.domain(), all))
                .with(
                        "fi_fabric_attr",
                        new Fields()
                                .with("name", offer.fabric())
                                .with("prov_name", offer.provider())
                                .with("prov_version", offer.providerVersion())
                                .with("api_version", offer.apiVersion()));
    }

    private static Fields context(ContextAttributes context) {
        return new Fields()
                .with("caps", context.capabilities())
                .with("mode", context.modes())
                .with("op_flags", context.operationFlags())
                .with("msg_order", context.messageOrder())
                .with("comp_order", context.completionOrder());
    }

    private static Fields domain(String name, Attributes all) {
        return new Fields()
                .with("name", name)
                .with("threading", all.threading())
                .with("progress", all.progress())
                .with("resource_mgmt", all.resourceManagement(), "FI_RM_UNSPEC")
                .with("av_type", all.addressVectorType(), "FI_AV_UNSPEC")
                .with("mr_mode", all.registrationModes())
                .with(
                        all.limits(),
                        Limit.KEY_SIZE,
                        Limit.DATA_SIZE,
                        Limit.MOST_TRANSMIT_CONTEXTS,
                        Limit.MOST_RECEIVE_CONTEXTS,
                        Limit.COUNTERS,
                        Limit.REGION_VECTORS)
                .with("caps", all.domainCapabilities())
                .with("mode", all.domainModes());
    }

    private static String protocol(Offer offer) {
        return "FI_PROTO_" + requireNonNullElse(offer.attributes().protocol(), "UNSPEC");
    }
}
