package dev.weft.link;

import dev.weft.spi.Scheduler;
import java.util.ArrayDeque;

/** What has work to do that must not be done within a call from a path, such as any call to a path. */
final class Agenda {
    /** One that can be on the agenda, once at a time. */
    abstract static class Item {
        private final Agenda agenda;
        private boolean listed;

        Item(Agenda agenda) {
            this.agenda = agenda;
        }

        final void attendSoon() {
            if (!listed) {
                listed = true;
                agenda.items.add(this);
                agenda.scheduler.requestProgress();
            }
        }

        abstract void attend();
    }

    private final ArrayDeque<Item> items = new ArrayDeque<>();
    private final Scheduler scheduler;

    Agenda(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    boolean isEmpty() {
        return items.isEmpty();
    }

    /** Also attends to what these items add, so that an answer does not wait for another poll. */
    int serve() {
        int served = 0;
        for (int most = 2 * items.size() + 2; served < most && !items.isEmpty(); served++) {
            Item item = items.removeFirst();
            item.listed = false;
            item.attend();
        }
        return served;
    }
}
