package dev.weft.engine.domain;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Event;
import dev.weft.api.FabricException;
import dev.weft.api.PeerPath;
import dev.weft.spi.Log;
import dev.weft.spi.Multipath;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the paths of a {@link Multipath} endpoint up to date, and passes on what changes. */
final class PathSlot {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.EP_CTRL);

    private final DomainHandle domain;
    private final @Nullable EventQueueHandle events;
    private Multipath.@Nullable Switchboard board;
    private @Nullable EndpointHandle endpoint;
    private List<Multipath.Path> paths;

    PathSlot(DomainHandle domain, List<Multipath.Path> paths, @Nullable EventQueueHandle events) {
        this.domain = domain;
        this.paths = paths;
        this.events = events;
    }

    /** Called inside the gate. */
    EndpointHandle open(Supply.Binding binding, Attachments attachments) {
        board = ((Multipath) binding.source())
                .open(
                        attachments.context(attachments.addressVector()),
                        paths,
                        attachments.options.authKey(),
                        this::changed);
        endpoint = new EndpointHandle(domain, binding, board.driver(), attachments, null);
        endpoint.follow(this);
        return endpoint;
    }

    /** Called outside the gate. One thread at a time, so that an older answer cannot overtake a newer. */
    synchronized void update() {
        try {
            List<Multipath.Path> found = domain.supply().paths(domain.offer());
            domain.gate().visit(() -> use(found));
        } catch (FabricException e) {
            LOG.log(Level.WARNING, "the paths of an endpoint stay as they are: {0}", e.getMessage());
        }
    }

    /** Called inside the gate. */
    List<PeerPath> peers() {
        return board == null ? List.of() : board.peers();
    }

    /** Called inside the gate. */
    void closed() {
        board = null;
        paths = List.of();
    }

    private void use(List<Multipath.Path> found) {
        if (board != null && !found.equals(paths)) {
            board.use(found.stream().filter(paths::contains).toList());
            domain.scheduler().purgeChannels(); // only then are the ports free for a new version of their provider
            board.use(found);
            paths = found;
        }
    }

    private void changed(PeerPath path) {
        requireNonNull(endpoint).pathChanged(path);
        if (events != null) {
            events.add(new Event.PathChanged(endpoint, path));
        }
    }
}
