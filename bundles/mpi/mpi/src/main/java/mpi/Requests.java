package mpi;

import static java.util.Objects.requireNonNullElse;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Waits and tests on arrays of requests, in which null counts as {@code MPI.REQUEST_NULL}. */
final class Requests {
    static final int NONE_ENDED = -1;

    private Requests() {}

    /** The index of one that has ended, {@link #NONE_ENDED}, or {@code MPI.UNDEFINED} if none is active. */
    static int any(Request[] requests, boolean wait) throws MPIException {
        int idle = wait ? 0 : -1;
        for (boolean last = false; ; last = !wait) {
            Request active = null;
            for (int i = 0; i < requests.length; i++) {
                Request request = at(requests, i);
                if (request.isActive()) {
                    if (request.hasEnded()) {
                        return i;
                    }
                    active = request;
                }
            }
            if (active == null || last) {
                return active == null ? MPI.UNDEFINED : NONE_ENDED;
            }
            idle = active.progress(idle);
        }
    }

    /** The indices of those that have ended, or null if none is active. */
    static int @Nullable [] some(Request[] requests, boolean wait) throws MPIException {
        if (any(requests, wait) == MPI.UNDEFINED) {
            return null;
        }
        return IntStream.range(0, requests.length)
                .filter(i -> at(requests, i).isActive() && requests[i].hasEnded())
                .toArray();
    }

    static boolean all(Request[] requests) throws MPIException {
        boolean progressed = false;
        for (int i = 0; i < requests.length; i++) {
            Request request = at(requests, i);
            if (!progressed && !request.hasEnded()) {
                request.progress(-1);
                progressed = true;
            }
            if (!request.hasEnded()) {
                return false;
            }
        }
        return true;
    }

    static int complete(Request[] requests, int index) throws MPIException {
        if (index < 0) {
            return MPI.UNDEFINED;
        }
        requests[index].complete();
        return index;
    }

    static Status completeWithStatus(Request[] requests, int index) throws MPIException {
        return index < 0 ? Status.empty() : requests[index].completeWithStatus(index);
    }

    static int @Nullable [] completeSome(Request[] requests, boolean wait) throws MPIException {
        int[] ended = some(requests, wait);
        if (ended != null) {
            completeAll(requests, ended, null);
        }
        return ended;
    }

    static Status[] statuses(Request[] requests, int @Nullable [] chosen) throws MPIException {
        Status[] statuses = new Status[chosen == null ? requests.length : chosen.length];
        completeAll(requests, chosen, statuses);
        return statuses;
    }

    /** Waits for the chosen requests, or for all. */
    static void completeAll(Request[] requests, int @Nullable [] chosen, Status @Nullable [] statuses)
            throws MPIException {
        MPIException first = null;
        for (int i = 0, count = chosen == null ? requests.length : chosen.length; i < count; i++) {
            int index = chosen == null ? i : chosen[i];
            Request request = at(requests, index);
            request.await();
            try {
                if (statuses == null) {
                    request.complete();
                } else {
                    statuses[i] = request.completeWithStatus(index);
                }
            } catch (MPIException e) {
                first = first != null
                        ? first
                        : new MPIException(e.getErrorClass(), "request " + index + ": " + e.getMessage(), e);
            }
        }
        if (first != null) {
            throw first;
        }
    }

    private static Request at(Request[] requests, int index) {
        return requireNonNullElse(requests[index], MPI.REQUEST_NULL);
    }
}
