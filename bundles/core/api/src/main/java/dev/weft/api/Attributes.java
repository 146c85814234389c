package dev.weft.api;

import java.util.Collection;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What hints and offers negotiate: the fields of {@code fi_info} and its parts. In hints, null and an empty set accept
 * anything, except that modes list all the duties that the program takes on.
 *
 * @param protocol the name of the wire protocol without {@code FI_PROTO_}, such as {@code XNET}
 * @param progress who moves messages along
 * @param controlProgress who moves connections and other control operations along
 * @param addressVectorType null in an offer if either will do
 * @param domainCapabilities if empty, those of {@code capabilities} that concern a domain
 * @param withdrawn the promises that an offer does not keep; hints ignore it
 */
public record Attributes(
        Set<Capability> capabilities,
        Set<Mode> modes,
        @Nullable AddressFormat addressFormat,
        @Nullable EndpointType endpointType,
        @Nullable String protocol,
        @Nullable Threading threading,
        @Nullable Progress progress,
        @Nullable Progress controlProgress,
        @Nullable ResourceManagement resourceManagement,
        @Nullable AddressVectorType addressVectorType,
        Set<RegistrationMode> registrationModes,
        Set<Capability> domainCapabilities,
        Set<Mode> domainModes,
        ContextAttributes transmit,
        ContextAttributes receive,
        Limits limits,
        Set<Guarantee> withdrawn) {

    public Attributes {
        withdrawn = EnumSets.copyOf(withdrawn);
        capabilities = EnumSets.copyOf(capabilities);
        modes = EnumSets.copyOf(modes);
        registrationModes = EnumSets.copyOf(registrationModes);
        domainCapabilities = EnumSets.copyOf(domainCapabilities);
        domainModes = EnumSets.copyOf(domainModes);
    }

    /** Starts from nothing said. */
    public static Builder builder() {
        return new Builder();
    }

    public Builder toBuilder() {
        return builder()
                .capabilities(capabilities)
                .modes(modes)
                .addressFormat(addressFormat)
                .endpointType(endpointType)
                .protocol(protocol)
                .threading(threading)
                .progress(progress)
                .controlProgress(controlProgress)
                .resourceManagement(resourceManagement)
                .addressVectorType(addressVectorType)
                .registrationModes(registrationModes)
                .domainCapabilities(domainCapabilities)
                .domainModes(domainModes)
                .transmit(transmit)
                .receive(receive)
                .limits(limits)
                .withdrawn(withdrawn);
    }

    /** Sets the components of {@link Attributes} one by one. */
    public static final class Builder {
        private Set<Capability> capabilities = Set.of();
        private Set<Mode> modes = Set.of();
        private @Nullable AddressFormat addressFormat;
        private @Nullable EndpointType endpointType;
        private @Nullable String protocol;
        private @Nullable Threading threading;
        private @Nullable Progress progress;
        private @Nullable Progress controlProgress;
        private @Nullable ResourceManagement resourceManagement;
        private @Nullable AddressVectorType addressVectorType;
        private Set<RegistrationMode> registrationModes = Set.of();
        private Set<Capability> domainCapabilities = Set.of();
        private Set<Mode> domainModes = Set.of();
        private ContextAttributes transmit = ContextAttributes.NONE;
        private ContextAttributes receive = ContextAttributes.NONE;
        private Limits limits = Limits.NONE;
        private Set<Guarantee> withdrawn = Set.of();

        private Builder() {}

        public Builder capabilities(Collection<Capability> capabilities) {
            this.capabilities = EnumSets.copyOf(capabilities);
            return this;
        }

        public Builder modes(Collection<Mode> modes) {
            this.modes = EnumSets.copyOf(modes);
            return this;
        }

        public Builder addressFormat(@Nullable AddressFormat addressFormat) {
            this.addressFormat = addressFormat;
            return this;
        }

        public Builder endpointType(@Nullable EndpointType endpointType) {
            this.endpointType = endpointType;
            return this;
        }

        public Builder protocol(@Nullable String protocol) {
            this.protocol = protocol;
            return this;
        }

        public Builder threading(@Nullable Threading threading) {
            this.threading = threading;
            return this;
        }

        public Builder progress(@Nullable Progress progress) {
            this.progress = progress;
            return this;
        }

        public Builder controlProgress(@Nullable Progress controlProgress) {
            this.controlProgress = controlProgress;
            return this;
        }

        public Builder resourceManagement(@Nullable ResourceManagement resourceManagement) {
            this.resourceManagement = resourceManagement;
            return this;
        }

        public Builder addressVectorType(@Nullable AddressVectorType addressVectorType) {
            this.addressVectorType = addressVectorType;
            return this;
        }

        public Builder registrationModes(Collection<RegistrationMode> registrationModes) {
            this.registrationModes = EnumSets.copyOf(registrationModes);
            return this;
        }

        public Builder domainCapabilities(Collection<Capability> domainCapabilities) {
            this.domainCapabilities = EnumSets.copyOf(domainCapabilities);
            return this;
        }

        public Builder domainModes(Collection<Mode> domainModes) {
            this.domainModes = EnumSets.copyOf(domainModes);
            return this;
        }

        public Builder transmit(ContextAttributes transmit) {
            this.transmit = transmit;
            return this;
        }

        public Builder receive(ContextAttributes receive) {
            this.receive = receive;
            return this;
        }

        public Builder limits(Limits limits) {
            this.limits = limits;
            return this;
        }

        public Builder limit(Limit limit, long value) {
            return limits(limits.with(limit, value));
        }

        public Builder withdrawn(Collection<Guarantee> withdrawn) {
            this.withdrawn = EnumSets.copyOf(withdrawn);
            return this;
        }

        public Attributes build() {
            return new Attributes(
                    capabilities,
                    modes,
                    addressFormat,
                    endpointType,
                    protocol,
                    threading,
                    progress,
                    controlProgress,
                    resourceManagement,
                    addressVectorType,
                    registrationModes,
                    domainCapabilities,
                    domainModes,
                    transmit,
                    receive,
                    limits,
                    withdrawn);
        }
    }
}
