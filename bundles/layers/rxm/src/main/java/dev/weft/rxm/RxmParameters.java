package dev.weft.rxm;

import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import java.util.List;

/** The parameters of the layer. */
final class RxmParameters {
    static final Parameter<Long> BUFFER_SIZE = new Parameter<>(
            "ofi_rxm.bufferSize",
            ParameterType.wholeNumber(16 << 10, 1 << 20),
            "16384",
            "The longest message that goes as one packet. Peers must agree on it.");
    static final Parameter<Long> SEGMENT_LIMIT = new Parameter<>(
            "ofi_rxm.sarLimit",
            ParameterType.wholeNumber(0, Long.MAX_VALUE),
            "131072",
            "The longest message that goes in segments. A longer one waits for its receiver to read it.");
    static final Parameter<Long> CONNECT_TIMEOUT = new Parameter<>(
            "ofi_rxm.connectTimeoutSeconds",
            ParameterType.wholeNumber(1, 999_999_999),
            "30",
            "How long agreeing on a connection may take, over all attempts.");

    static final List<Parameter<?>> ALL = List.of(BUFFER_SIZE, SEGMENT_LIMIT, CONNECT_TIMEOUT);

    private RxmParameters() {}
}
