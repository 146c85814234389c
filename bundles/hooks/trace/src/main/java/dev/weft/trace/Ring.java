package dev.weft.trace;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The pages of all endpoints. Each endpoint fills one by itself, and then exchanges it for the oldest, so the lock is
 * taken once a page. A reader borrows pages and copies none: the ring is held still at once, before a busy
 * endpoint has gone round it.
 */
final class Ring {
    /** Entries that stay as they are, however long they are kept. */
    record Slice(Page page, int from, int to) {}

    record Usage(long endpoints, long kept, long overwritten) {}

    private final ArrayDeque<Page> full = new ArrayDeque<>();

    private final Set<Desk> desks = new LinkedHashSet<>();

    private int mostPages = 1;
    private long overwritten;
    private long lastClosed;

    /** Where one endpoint writes. Only that endpoint's gate uses it. */
    final class Desk {
        private Page page;

        private Desk(Page page) {
            this.page = page;
        }

        /** The page that was last written to, which may be full. */
        Page current() {
            return page;
        }

        Page withRoom() {
            if (page.isFull()) {
                turn();
            }
            return page;
        }

        void close() {
            synchronized (Ring.this) {
                desks.remove(this);
                full.add(page);
                trim();
                lastClosed = System.nanoTime();
            }
        }

        private void turn() {
            synchronized (Ring.this) {
                full.add(page);
                Page oldest = full.size() > mostPages ? dropOldest() : null;
                page = (oldest == null || oldest.lent ? new Page(Page.ENTRIES) : oldest).startFor(page.source);
            }
        }
    }

    synchronized Desk open(Source source) {
        Desk desk = new Desk(new Page(Page.ENTRIES).startFor(source));
        desks.add(desk);
        return desk;
    }

    synchronized void resize(long entries) {
        mostPages = Math.toIntExact(Math.ceilDiv(entries, Page.ENTRIES));
        trim();
    }

    /** Everything, with the entries of each endpoint in their order. */
    synchronized List<Slice> borrow() {
        return pages().map(page -> lend(page, page.first, page.size())).toList();
    }

    /** What has been added since the last such call. */
    synchronized List<Slice> borrowNews() {
        List<Slice> news = new ArrayList<>();
        pages().forEach(page -> {
            int size = page.size();
            if (page.settled < size) {
                news.add(lend(page, page.settled, size));
                page.settled = size;
            }
        });
        return news;
    }

    synchronized boolean isInUse() {
        return !desks.isEmpty();
    }

    /** When an endpoint was last traced, by {@link System#nanoTime}. */
    synchronized long lastUsed() {
        return desks.isEmpty() ? lastClosed : System.nanoTime();
    }

    synchronized Usage usage() {
        return new Usage(
                desks.size(),
                pages().mapToLong(page -> page.size() - page.first).sum(),
                overwritten);
    }

    synchronized void clear() {
        full.clear();
        overwritten = 0;
        pages().forEach(page -> {
            page.first = page.size();
            page.settled = page.first;
        });
    }

    private Stream<Page> pages() {
        return Stream.concat(full.stream(), desks.stream().map(Desk::current));
    }

    private void trim() {
        while (full.size() > mostPages) {
            dropOldest();
        }
    }

    private Page dropOldest() {
        Page oldest = full.removeFirst();
        overwritten += oldest.size() - oldest.first;
        return oldest;
    }

    private static Slice lend(Page page, int from, int to) {
        page.lent = true;
        return new Slice(page, from, to);
    }
}
