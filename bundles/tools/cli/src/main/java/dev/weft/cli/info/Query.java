package dev.weft.cli.info;

import dev.weft.api.AddressFormat;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.Hints;
import dev.weft.api.Mode;
import dev.weft.api.Place;
import dev.weft.api.RegistrationMode;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code weft info} that make hints. */
final class Query {
    @Option(
            names = {"-p", "--provider"},
            paramLabel = "NAME",
            description = "A provider, or a stack such as 'tcp;ofi_rxm'.")
    @Nullable
    String provider;

    @Option(
            names = {"-f", "--fabric"},
            paramLabel = "NAME",
            description = "A fabric, such as 10.0.0.0/8.")
    @Nullable
    String fabric;

    @Option(
            names = {"-d", "--domain"},
            paramLabel = "NAME",
            description = "A domain, such as eth0.")
    @Nullable
    String domain;

    @Option(
            names = {"-t", "--ep_type"},
            paramLabel = "TYPE",
            description = "FI_EP_RDM, FI_EP_MSG or FI_EP_DGRAM.")
    @Nullable
    String type;

    @Option(
            names = {"-c", "--caps"},
            paramLabel = "CAP|CAP...",
            description = "Capabilities, such as 'FI_MSG|FI_TAGGED'.")
    List<String> capabilities = new ArrayList<>();

    @Option(
            names = {"-m", "--mode"},
            paramLabel = "MODE|MODE...",
            description = "The modes to accept. Default: all.")
    List<String> modes = new ArrayList<>();

    @Option(
            names = {"-a", "--addr_format"},
            paramLabel = "FORMAT",
            description = "Such as FI_SOCKADDR_IN or FI_ADDR_STR.")
    @Nullable
    String format;

    @Option(
            names = {"-n", "--node"},
            paramLabel = "HOST",
            description = "The peer's host or address.")
    @Nullable
    String node;

    @Option(
            names = {"-s", "--src_addr"},
            paramLabel = "HOST",
            description = "The host or address to listen on.")
    @Nullable
    String source;

    @Option(
            names = {"-P", "--port"},
            paramLabel = "PORT",
            description = "The peer's port or, with -s alone, the one to listen on.")
    @Nullable
    String port;

    Hints hints() {
        boolean listening = source != null && node == null;
        return Hints.builder()
                .provider(provider)
                .fabric(fabric)
                .domain(domain)
                .source(new Place(source, listening ? port : null))
                .destination(new Place(node, listening ? null : port))
                .attributes(asked -> asked.endpointType(Symbols.oneOrAny(EndpointType.class, type))
                        .addressFormat(Symbols.oneOrAny(AddressFormat.class, format))
                        .capabilities(Symbols.several(Capability.class, capabilities))
                        .modes(modes.isEmpty() ? List.of(Mode.values()) : Symbols.several(Mode.class, modes))
                        .domainModes(List.of(Mode.values()))
                        .registrationModes(
                                EnumSet.complementOf(EnumSet.of(RegistrationMode.BASIC, RegistrationMode.SCALABLE)))
                        .threading(null)
                        .progress(null))
                .build();
    }
}
