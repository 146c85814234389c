package dev.weft.trace;

/** An argument of an entry, under the name that it has in every format. */
enum Field {
    ID("id", long.class),
    NANOS("nanos", long.class),
    COUNT("count", long.class),
    PEER("peer", String.class),
    PEER_NUMBER("peerNumber", long.class),
    LENGTH("length", long.class),
    TAG("tag", String.class),
    IGNORE("ignore", String.class),
    REMOTE_ADDRESS("remoteAddress", String.class),
    ATOMIC("atomic", String.class),
    CONTEXT("context", long.class),
    MESSAGE("message", long.class),
    FLAGS("flags", String.class),
    REASON("reason", String.class);

    final String key;
    final Class<?> type;

    Field(String key, Class<?> type) {
        this.key = key;
        this.type = type;
    }
}
