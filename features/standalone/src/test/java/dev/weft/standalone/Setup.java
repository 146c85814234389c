package dev.weft.standalone;

import dev.weft.api.EndpointType;
import dev.weft.api.Hints;
import dev.weft.conformance.Lab;
import java.util.stream.Stream;

/** Each kind of endpoint that the tests of failures run on. */
enum Setup {
    SHM("shm", EndpointType.RELIABLE_DATAGRAM),
    TCP("tcp", EndpointType.RELIABLE_DATAGRAM),
    TCP_CONNECTED("tcp", EndpointType.CONNECTED),
    UDP("udp", EndpointType.DATAGRAM),
    RXM("tcp;ofi_rxm", EndpointType.RELIABLE_DATAGRAM),
    RXD("udp;ofi_rxd", EndpointType.RELIABLE_DATAGRAM),
    UCX("ucx", EndpointType.RELIABLE_DATAGRAM);

    final String provider;
    final EndpointType type;

    Setup(String provider, EndpointType type) {
        this.provider = provider;
        this.type = type;
    }

    /** A process keeps the C library that it has loaded, so {@link UcxFaultsIT} runs in one of its own. */
    static Stream<Setup> inJava() {
        return Stream.of(values()).filter(each -> each != UCX);
    }

    static Stream<Setup> reliable() {
        return inJava().filter(each -> each.type != EndpointType.DATAGRAM);
    }

    static Stream<String> providersOfReliableDatagrams() {
        return inJava().filter(each -> each.type == EndpointType.RELIABLE_DATAGRAM)
                .map(each -> each.provider);
    }

    Hints.Builder hints() {
        return Platform.defaults(provider).endpointType(type);
    }

    Lab lab() {
        return new Lab(Platform.registry(), this::hints);
    }
}
