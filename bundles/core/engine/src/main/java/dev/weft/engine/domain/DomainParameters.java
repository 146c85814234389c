package dev.weft.engine.domain;

import dev.weft.spi.Parameter;
import dev.weft.spi.ParameterType;
import java.util.List;

/** The parameters that the handles read. */
public final class DomainParameters {
    static final Parameter<Long> UNIVERSE_SIZE = new Parameter<>(
            "universeSize",
            ParameterType.wholeNumber(0, Integer.MAX_VALUE),
            "0",
            "How many peers to expect. Address vectors start with room for them, up to a million, and grow past it.");

    static final Parameter<Boolean> REMOVE_CLEANUP = new Parameter<>(
            "avRemoveCleanup",
            ParameterType.BOOLEAN,
            "no",
            "Whether removing a peer from an address vector also closes its connections, which may cut off its messages.");

    public static final List<Parameter<?>> ALL = List.of(UNIVERSE_SIZE, REMOVE_CLEANUP);

    private DomainParameters() {}
}
