package dev.weft.api;

import java.util.List;

/**
 * An open endpoint at one moment. Later versions add components.
 *
 * @param number given to no other endpoint of this registry
 * @param stack its hooks from the outermost in, then its layers, then its provider
 * @param faults for each hook that was taken off it for throwing, the hook's name and the error
 * @param paths for {@code ofi_link}, the way to each peer
 */
public record EndpointInfo(
        long number,
        Role role,
        Address address,
        Offer offer,
        List<ProviderInfo> stack,
        List<String> faults,
        List<PeerPath> paths) {
    /** What the program holds. */
    public enum Role {
        ENDPOINT,
        /** It moves no data, and so takes no hooks. */
        PASSIVE_ENDPOINT,
        /** It belongs to no provider, so its stack has only hooks. */
        SHARED_RECEIVE_CONTEXT
    }

    public EndpointInfo {
        stack = List.copyOf(stack);
        faults = List.copyOf(faults);
        paths = List.copyOf(paths);
    }
}
