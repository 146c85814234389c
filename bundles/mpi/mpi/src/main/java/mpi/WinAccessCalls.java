package mpi;

import dev.weft.job.Operation;
import java.nio.Buffer;
import mpi.OneSided.Place;
import org.jspecify.annotations.Nullable;

/**
 * A window's operations. Their buffers are in use until the epoch ends, a flush returns or their request completes. A
 * displacement is in the target's own unit.
 */
abstract class WinAccessCalls extends WinHandle {
    WinAccessCalls() {}

    public void put(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        issue(window -> OneSided.put(
                window, origin, orgCount, orgType, new Place(targetRank, targetDisp, targetCount, targetType)));
    }

    public Request rPut(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return request(window -> OneSided.put(
                window, origin, orgCount, orgType, new Place(targetRank, targetDisp, targetCount, targetType)));
    }

    public void get(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        issue(window -> OneSided.get(
                window, origin, orgCount, orgType, new Place(targetRank, targetDisp, targetCount, targetType)));
    }

    public Request rGet(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        return request(window -> OneSided.get(
                window, origin, orgCount, orgType, new Place(targetRank, targetDisp, targetCount, targetType)));
    }

    /** Each element changes atomically, and the accumulates of one origin apply in order. */
    public void accumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        issue(window -> OneSided.accumulate(
                window,
                origin,
                orgCount,
                orgType,
                null,
                new Place(targetRank, targetDisp, targetCount, targetType),
                op));
    }

    public Request rAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return request(window -> OneSided.accumulate(
                window,
                origin,
                orgCount,
                orgType,
                null,
                new Place(targetRank, targetDisp, targetCount, targetType),
                op));
    }

    /** The result is what the target held before. With {@code MPI.NO_OP} the origin is not read. */
    public void getAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        issue(fetching(
                origin,
                orgCount,
                orgType,
                resultAddr,
                resultCount,
                resultType,
                new Place(targetRank, targetDisp, targetCount, targetType),
                op));
    }

    public Request rGetAccumulate(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        return request(fetching(
                origin,
                orgCount,
                orgType,
                resultAddr,
                resultCount,
                resultType,
                new Place(targetRank, targetDisp, targetCount, targetType),
                op));
    }

    public void fetchAndOp(
            @Nullable Buffer origin, Buffer resultAddr, Datatype dataType, int targetRank, int targetDisp, Op op)
            throws MPIException {
        getAccumulate(origin, 1, dataType, resultAddr, 1, dataType, targetRank, targetDisp, 1, dataType, op);
    }

    public void compareAndSwap(
            Buffer origin, Buffer compareAddr, Buffer resultAddr, Datatype targetType, int targetRank, int targetDisp)
            throws MPIException {
        issue(window -> OneSided.compareAndSwap(
                window, origin, compareAddr, resultAddr, new Place(targetRank, targetDisp, 1, targetType)));
    }

    private static Query<@Nullable Operation> fetching(
            @Nullable Buffer origin,
            int orgCount,
            Datatype orgType,
            @Nullable Buffer result,
            int resultCount,
            Datatype resultType,
            Place place,
            Op op) {
        return window -> {
            OneSided.elementOf(resultType, place.type());
            Items results = Items.of(result, place.rank() == MPI.PROC_NULL ? 0 : resultCount, resultType, true);
            return OneSided.accumulate(window, origin, orgCount, orgType, results, place, op);
        };
    }

    private void issue(Query<@Nullable Operation> start) throws MPIException {
        Operation operation = this.<@Nullable Operation>query(start);
        if (operation != null) {
            operation.release();
        }
    }

    private Request request(Query<@Nullable Operation> start) throws MPIException {
        Operation started = this.<@Nullable Operation>query(start);
        if (started instanceof Staged staged && !staged.poll()) {
            staged.session.keepMoving(staged); // a flush must unpack it too
        }
        return new Request(open().comm, started, false);
    }
}
