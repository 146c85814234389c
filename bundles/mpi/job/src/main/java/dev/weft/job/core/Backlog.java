package dev.weft.job.core;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Operations that found no room. Each line keeps its order for each process, and holds up no other. */
final class Backlog {
    enum Line {
        SENDS,
        RECEIVES,
        ACCESSES,
        /** Never waits for an answer, so that two processes cannot wait for each other. */
        REPLIES,
        /** By the peer's number, since it may be no process yet. */
        CONFIRMED,
        BUFFERS
    }

    private static final int LINES = Line.values().length;

    private final List<OpQueue> busy = new ArrayList<>();
    private @Nullable OpQueue[] queues = {};
    private int waiting;

    boolean isEmpty() {
        return waiting == 0;
    }

    boolean isClear(Line line, int process) {
        return waiting == 0 || queue(line, process).isEmpty();
    }

    /** Posts the operation now, if it is its turn and there is room, or else later. */
    void submit(Line line, int process, Op op) {
        if (!isClear(line, process) || !post(op)) {
            OpQueue queue = queue(line, process);
            if (queue.isEmpty() && !busy.contains(queue)) {
                busy.add(queue);
            }
            queue.add(op);
            waiting++;
        }
    }

    boolean withdraw(Line line, int process, Op op) {
        boolean found = queue(line, process).remove(op);
        waiting -= found ? 1 : 0;
        return found;
    }

    /** Returns how many were posted. */
    int retry() {
        int posted = 0;
        for (int i = busy.size() - 1; i >= 0; i--) {
            OpQueue queue = busy.get(i);
            for (Op op; (op = queue.poll()) != null; posted++, waiting--) {
                if (!post(op)) {
                    queue.addFirst(op);
                    break;
                }
            }
            if (queue.isEmpty()) {
                busy.remove(i);
            }
        }
        return posted;
    }

    /** The operation has been accepted, so whatever the transport throws must end it. */
    static boolean post(Op op) {
        try {
            return requireNonNull(op.step).post(op);
        } catch (RuntimeException e) {
            op.finish(Failures.of(e));
            return true;
        }
    }

    @SuppressWarnings("EnumOrdinal") // an index
    private OpQueue queue(Line line, int process) {
        int index = process * LINES + line.ordinal();
        if (index >= queues.length) {
            queues = Arrays.copyOf(queues, 2 * index + LINES);
        }
        OpQueue queue = queues[index];
        if (queue == null) {
            queue = new OpQueue();
            queues[index] = queue;
        }
        return queue;
    }
}
