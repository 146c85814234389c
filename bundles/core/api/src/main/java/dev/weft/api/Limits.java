package dev.weft.api;

/**
 * The sizes that an offer's endpoints work within.
 *
 * @param injectSize the longest message that can be injected
 * @param sendsPerPeer how many sends to one peer can be outstanding
 * @param receives how many receives can be outstanding
 * @param unexpectedBytes how much is held per peer of messages that no receive has matched; past it the peer must wait
 */
public record Limits(int injectSize, int sendsPerPeer, int receives, long unexpectedBytes) {}
