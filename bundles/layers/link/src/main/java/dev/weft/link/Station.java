package dev.weft.link;

import dev.weft.api.PeerPath;
import dev.weft.engine.Sink;
import dev.weft.spi.EndpointContext;
import java.util.ArrayDeque;
import java.util.function.Consumer;
import java.util.function.IntSupplier;

/** What all the parts of one endpoint work with. */
final class Station {
    private static final int MOST_VISITING_ROUNDS = 200;

    final Sink sink;
    final EndpointContext context;
    final Agenda agenda;
    final Secrets secrets;
    final Paths paths;
    final Links links;
    final Consumer<PeerPath> onChange;
    final Stages stages = new Stages();
    final ArrayDeque<Parcel> spareParcels = new ArrayDeque<>();

    private boolean visited;

    Station(Sink sink, EndpointContext context, Secrets secrets, long patience, Consumer<PeerPath> onChange) {
        this.sink = sink;
        this.context = context;
        this.secrets = secrets;
        this.onChange = onChange;
        agenda = new Agenda(context.scheduler());
        paths = new Paths(this);
        links = new Links(this, patience);
    }

    /** Whether the present thread is one that must not touch the program's buffers. What arrives is then only parked. */
    boolean isVisited() {
        return visited;
    }

    /** Repeats a step on such a thread, until it finds nothing to do. */
    void visit(IntSupplier step) {
        links.all().forEach(link -> link.arrivals.requests.hold());
        visited = true;
        try {
            for (int rounds = 0; rounds < MOST_VISITING_ROUNDS && step.getAsInt() > 0; ) {
                rounds++;
            }
        } finally {
            visited = false;
            links.all().forEach(Link::attendSoon);
            links.resume();
        }
    }
}
