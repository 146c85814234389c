package dev.weft.ucx;

import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.spi.Scheduler;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** The inlets of an endpoint that hold frames back. */
final class HeldFrames {
    /** The oldest first. They add and remove themselves. */
    final List<Inlet> inlets = new ArrayList<>();

    private final Scheduler scheduler;
    private final BiConsumer<Inlet, FabricException> onViolation;
    private boolean resumed;

    HeldFrames(Scheduler scheduler, BiConsumer<Inlet, FabricException> onViolation) {
        this.scheduler = scheduler;
        this.onViolation = onViolation;
    }

    /** Has the frames offered again during the next progress. One that is being refused just now counts too. */
    void resume() {
        resumed = true;
        scheduler.requestProgress();
    }

    boolean isResumed() {
        return resumed;
    }

    int progress() {
        resumed = false;
        int work = 0;
        for (int i = 0; i < inlets.size(); ) {
            Inlet inlet = inlets.get(i);
            try {
                work += inlet.resume();
            } catch (FabricException violation) {
                onViolation.accept(inlet, violation);
            }
            i += inlet.isHolding() ? 1 : 0;
        }
        return work;
    }

    void discard(Predicate<Peer> whose, FabricException cause) {
        List.copyOf(inlets).stream().filter(inlet -> whose.test(inlet.peer)).forEach(inlet -> inlet.discard(cause));
    }
}
