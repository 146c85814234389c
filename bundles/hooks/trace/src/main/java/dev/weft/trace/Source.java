package dev.weft.trace;

import dev.weft.spi.Site;
import java.time.Instant;

/**
 * An endpoint, as much of it as a trace needs once it has closed.
 *
 * @param opened tells apart endpoints that had one address
 */
record Source(long number, String address, String provider, Instant opened) {
    /** For what happens to the whole JVM. */
    static final Source PROCESS = new Source(0, "", "", Instant.EPOCH);

    boolean isEndpoint() {
        return number != PROCESS.number;
    }

    static Source of(Site site) {
        return new Source(
                site.number(),
                site.address().text(),
                site.offer().provider(),
                site.messageNumbers().since());
    }
}
