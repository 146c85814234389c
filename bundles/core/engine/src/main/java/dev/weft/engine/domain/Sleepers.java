package dev.weft.engine.domain;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The program's threads that are asleep on a domain's queues. */
final class Sleepers {
    private final List<Thread> threads = new ArrayList<>();

    synchronized void add() {
        threads.add(Thread.currentThread());
    }

    synchronized void remove() {
        threads.remove(Thread.currentThread());
    }

    synchronized boolean isEmpty() {
        return threads.isEmpty();
    }

    /** One is enough to make progress; what that completes wakes the rest. */
    synchronized void wakeOne() {
        if (!threads.isEmpty()) {
            LockSupport.unpark(threads.getLast());
        }
    }

    synchronized void wake() {
        for (int i = 0; i < threads.size(); i++) {
            LockSupport.unpark(threads.get(i));
        }
    }
}
