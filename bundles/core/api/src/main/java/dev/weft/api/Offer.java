package dev.weft.api;

import static java.util.Objects.requireNonNull;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * One way to meet a program's hints ({@code fi_info}). Offers come from {@link Registry#offers}; later versions add
 * components.
 *
 * @param provider its name, with the layers on it: {@code tcp} or {@code tcp;ofi_rxm}
 * @param providerVersion the version of the top one
 * @param apiVersion the version whose rules the offer follows; from a provider, the oldest that it serves
 * @param fabric the network, such as {@code 10.0.0.0/8}
 * @param domain the interface or device, such as {@code eth0}
 * @param localAddress where endpoints will listen, or null if the provider picks a name
 * @param remoteAddress the peer that {@link Hints#destination} stands for
 * @param remark why the provider ranks this offer where it does, or an empty text
 * @param core for a layer, the offer that it lies on
 * @param paths for {@code ofi_link}, the hints by which its paths are found, now and as providers come and go
 */
public record Offer(
        String provider,
        String providerVersion,
        ApiVersion apiVersion,
        String fabric,
        String domain,
        @Nullable Address localAddress,
        @Nullable Address remoteAddress,
        Attributes attributes,
        String remark,
        @Nullable Offer core,
        @Nullable Hints paths) {

    public Offer {
        requireNonNull(fabric, "fabric");
        requireNonNull(domain, "domain");
        if (attributes.endpointType() == null || attributes.threading() == null || attributes.progress() == null) {
            throw new IllegalArgumentException(
                    "an offer's attributes must give its endpoint type, threading and progress");
        }
    }

    /** For a provider: all that it can do in a domain. The registry fills in the provider, and narrows the rest. */
    public static Offer of(String fabric, String domain, Attributes attributes) {
        return new Offer("", "", ApiVersion.FIRST, fabric, domain, null, null, attributes, "", null, null);
    }

    /** A layer has the addresses of its core, so those change too. */
    public Offer withAddresses(@Nullable Address local, @Nullable Address remote) {
        Offer beneath = core == null ? null : core.withAddresses(local, remote);
        return new Offer(
                provider,
                providerVersion,
                apiVersion,
                fabric,
                domain,
                local,
                remote,
                attributes,
                remark,
                beneath,
                paths);
    }

    public Offer withRemark(String remark) {
        return new Offer(
                provider,
                providerVersion,
                apiVersion,
                fabric,
                domain,
                localAddress,
                remoteAddress,
                attributes,
                remark,
                core,
                paths);
    }

    public Offer withPaths(Hints paths) {
        return new Offer(
                provider,
                providerVersion,
                apiVersion,
                fabric,
                domain,
                localAddress,
                remoteAddress,
                attributes,
                remark,
                core,
                paths);
    }

    public EndpointType endpointType() {
        return requireNonNull(attributes.endpointType());
    }

    public Set<Capability> capabilities() {
        return attributes.capabilities();
    }

    public boolean keeps(Guarantee guarantee) {
        return !attributes.withdrawn().contains(guarantee);
    }

    public Threading threading() {
        return requireNonNull(attributes.threading());
    }

    public Progress progress() {
        return requireNonNull(attributes.progress());
    }

    public Limits limits() {
        return attributes.limits();
    }
}
