package dev.weft.job.select;

import dev.weft.api.ApiVersion;
import dev.weft.job.Variables;

/**
 * The variables that belong to no capability set.
 *
 * @param lanes how many virtual interfaces there are
 * @param retries how often a bounded send is tried again, or 0 or less for no bound
 * @param eagerLimit the longest message that is sent unasked, or 0 or less for the provider's limit
 */
public record Tuning(
        boolean dump,
        boolean skipIpv6,
        ApiVersion api,
        int lanes,
        int accessContexts,
        int retries,
        int accessProgressInterval,
        int accessVectors,
        int packBuffersPerChunk,
        int mostPackBuffers,
        int eagerLimit,
        boolean rootsOnly,
        boolean namedVector) {
    static final String PREFIX = "MPIR_CVAR_CH4_OFI_";

    private static final int MOST_LANES = 16;
    private static final int ANY = Integer.MAX_VALUE;

    public static Tuning of(Variables variables) {
        int channels = variables.number("MPIR_CVAR_CH4_NUM_VCIS", 1, 1, ANY);
        int mostLanes = orElse(variables, "MAX_VNIS", 0, 0, ANY);
        int major = orElse(variables, "MAJOR_VERSION", ApiVersion.CURRENT.major(), 1, ANY);
        int minor = orElse(
                variables,
                "MINOR_VERSION",
                major == ApiVersion.CURRENT.major() ? ApiVersion.CURRENT.minor() : 0,
                0,
                ANY);
        return new Tuning(
                variables.flag(PREFIX + "CAPABILITY_SETS_DEBUG", false),
                variables.flag("MPIR_CVAR_OFI_SKIP_IPV6", true),
                new ApiVersion(major, minor),
                Math.min(MOST_LANES, mostLanes == 0 ? channels : Math.min(channels, mostLanes)),
                orElse(variables, "MAX_RMA_SEP_CTX", 0, 0, ANY),
                variables.number(PREFIX + "MAX_EAGAIN_RETRY", -1),
                variables.number(PREFIX + "RMA_PROGRESS_INTERVAL", 100, -1, ANY),
                orElse(variables, "RMA_IOVEC_MAX", 16_384, 1, ANY),
                orElse(variables, "NUM_PACK_BUFFERS_PER_CHUNK", 16, 1, ANY),
                orElse(variables, "MAX_NUM_PACK_BUFFERS", 256, 0, ANY),
                variables.number(PREFIX + "EAGER_MAX_MSG_SIZE", -1),
                variables.flag("MPIR_CVAR_CH4_ROOTS_ONLY_PMI", false),
                variables.flag("WEFT_JOB_NAMED_AV", false));
    }

    /** Reads a variable for which -1 means unset. */
    static int orElse(Variables variables, String name, int otherwise, int least, int most) {
        return variables.number(PREFIX + name, -1) == -1
                ? otherwise
                : variables.number(PREFIX + name, otherwise, least, most);
    }
}
