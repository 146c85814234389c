package mpi;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Reduction;
import java.util.EnumMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An operation for reductions: one of {@link MPI}'s, or a {@link UserFunction}. */
public final class Op implements Freeable {
    /** Null for a program's own. */
    final @Nullable Arithmetic arithmetic;

    private final @Nullable UserFunction function;
    private final boolean commutes;
    private final Map<Basic, Reduction> byBasic = new EnumMap<>(Basic.class);
    private boolean freed;

    Op(Arithmetic arithmetic) {
        this.arithmetic = arithmetic;
        function = null;
        for (Basic basic : Basic.values()) {
            byBasic.computeIfAbsent(basic, arithmetic::on);
        }
        commutes = arithmetic != Arithmetic.REPLACE && arithmetic != Arithmetic.NO_OP;
    }

    /** An operation that does not commute gets its operands in the order of their ranks. */
    public Op(UserFunction function, boolean commute) {
        this.function = requireNonNull(function, "function");
        arithmetic = null;
        commutes = commute;
    }

    /** The reduction of items of this type as a message has them. Its elements may be smaller than the items. */
    static Reduction reduction(@Nullable Op op, Datatype type) throws MPIException {
        if (op == null || op.freed) {
            throw new MPIException(MPI.ERR_OP, "the operation is null or freed");
        }
        Basic basic = Datatype.committed(type).layout.basic();
        if (op.function != null) {
            return new Reduction.Custom(Math.max(1, type.bytes), op.commutes, new UserCombiner(op.function, type));
        }
        Reduction reduction = basic == null ? null : op.byBasic.get(basic);
        if (reduction == null) {
            throw new MPIException(MPI.ERR_OP, "MPI." + op.arithmetic + " does not reduce datatype " + type);
        }
        return reduction;
    }

    public boolean isCommutative() {
        return commutes;
    }

    @Override
    public void free() throws MPIException {
        if (function == null) {
            throw new MPIException(MPI.ERR_OP, "MPI." + arithmetic + " is predefined, and cannot be freed");
        }
        freed = true;
    }

    public boolean isNull() {
        return freed;
    }
}
