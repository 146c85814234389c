package dev.weft.engine;

/** The envelope of the tagged message at which a peer is held back, so that a peek can find it. One is reused per peer. */
final class Refusal {
    final Peer source;
    private int flags;
    private long tag;
    private long data;
    private long length;

    Refusal(Peer source) {
        this.source = source;
    }

    Refusal of(int flags, long tag, long data, long length) {
        this.flags = flags;
        this.tag = tag;
        this.data = data;
        this.length = length;
        return this;
    }

    boolean suits(Receive peek) {
        return peek.accepts(source.key, flags, tag);
    }

    void describeTo(Receive peek, Matcher matcher) {
        matcher.report(peek, source, flags, 0, tag, data, length, null);
    }
}
