package dev.weft.api;

import java.util.Set;

/**
 * What is said of an endpoint's sending or receiving half ({@code fi_tx_attr}, {@code fi_rx_attr}), apart from its
 * {@link Limits}. Start from {@link #NONE}.
 *
 * @param capabilities if empty, those of the whole endpoint that concern this half
 * @param modes if empty, those of the whole endpoint
 * @param shared whether several endpoints use the context ({@code FI_SHARED_CONTEXT}); from a provider, whether they can
 */
public record ContextAttributes(
        Set<Capability> capabilities,
        Set<Mode> modes,
        Set<OperationFlag> operationFlags,
        Set<MessageOrder> messageOrder,
        Set<CompletionOrder> completionOrder,
        boolean shared) {

    public static final ContextAttributes NONE =
            new ContextAttributes(Set.of(), Set.of(), Set.of(), Set.of(), Set.of(), false);

    public ContextAttributes {
        capabilities = EnumSets.copyOf(capabilities);
        modes = EnumSets.copyOf(modes);
        operationFlags = EnumSets.copyOf(operationFlags);
        messageOrder = EnumSets.copyOf(messageOrder);
        completionOrder = EnumSets.copyOf(completionOrder);
    }

    public ContextAttributes withCapabilities(Set<Capability> capabilities) {
        return new ContextAttributes(capabilities, modes, operationFlags, messageOrder, completionOrder, shared);
    }

    public ContextAttributes withModes(Set<Mode> modes) {
        return new ContextAttributes(capabilities, modes, operationFlags, messageOrder, completionOrder, shared);
    }

    public ContextAttributes withOperationFlags(Set<OperationFlag> operationFlags) {
        return new ContextAttributes(capabilities, modes, operationFlags, messageOrder, completionOrder, shared);
    }

    public ContextAttributes withMessageOrder(Set<MessageOrder> messageOrder) {
        return new ContextAttributes(capabilities, modes, operationFlags, messageOrder, completionOrder, shared);
    }

    public ContextAttributes withCompletionOrder(Set<CompletionOrder> completionOrder) {
        return new ContextAttributes(capabilities, modes, operationFlags, messageOrder, completionOrder, shared);
    }

    public ContextAttributes withShared(boolean shared) {
        return new ContextAttributes(capabilities, modes, operationFlags, messageOrder, completionOrder, shared);
    }
}
