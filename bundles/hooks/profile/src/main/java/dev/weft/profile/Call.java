package dev.weft.profile;

import dev.weft.api.AtomicOperation;
import dev.weft.api.Flags;
import java.util.Locale;

/** A row of libfabric's table: the C call that a post amounts to, or a kind of completion. */
enum Call {
    RECV("recv"),
    TRECV("recv"),
    SEND("send"),
    INJECT("send"),
    SENDDATA("send"),
    INJECTDATA("send"),
    TSEND("send"),
    TINJECT("send"),
    TSENDDATA("send"),
    TINJECTDATA("send"),
    READ("read"),
    WRITE("write"),
    INJECT_WRITE("write"),
    WRITEDATA("write"),
    INJECT_WRITEDATA("write"),
    ATOMIC("atomic"),
    INJECT_ATOMIC("atomic"),
    FETCH_ATOMIC("atomic"),
    COMPARE_ATOMIC("atomic"),
    SEND_COMPLETION("cq read"),
    RECV_COMPLETION("cq read");

    /** Percentages are of this. */
    final String group;

    Call(String group) {
        this.group = group;
    }

    static Call ofSend(int flags) {
        return has(flags, Flags.TAGGED)
                ? form(flags, TSEND, TINJECT, TSENDDATA, TINJECTDATA)
                : form(flags, SEND, INJECT, SENDDATA, INJECTDATA);
    }

    static Call ofReceive(int flags) {
        return has(flags, Flags.TAGGED) ? TRECV : RECV;
    }

    static Call ofAccess(int flags) {
        return has(flags, Flags.READ) ? READ : form(flags, WRITE, INJECT_WRITE, WRITEDATA, INJECT_WRITEDATA);
    }

    static Call ofAtomic(int flags, AtomicOperation operation) {
        if (has(flags, Flags.READ)) {
            return operation.compares() ? COMPARE_ATOMIC : FETCH_ATOMIC;
        }
        return has(flags, Flags.INJECT) ? INJECT_ATOMIC : ATOMIC;
    }

    /** The size of a receive's buffer says nothing of the traffic, and that of a send is counted at its post. */
    boolean hasSize() {
        return this != RECV && this != TRECV && this != SEND_COMPLETION;
    }

    /** Completions in Weft have all the fields of C's tagged format. */
    String label() {
        return switch (this) {
            case SEND_COMPLETION -> "cq_tagged (FI_SEND)";
            case RECV_COMPLETION -> "cq_tagged (FI_RECV)";
            default -> "fi_" + name().toLowerCase(Locale.ROOT);
        };
    }

    private static Call form(int flags, Call plain, Call injected, Call withData, Call injectedWithData) {
        if (has(flags, Flags.DATA)) {
            return has(flags, Flags.INJECT) ? injectedWithData : withData;
        }
        return has(flags, Flags.INJECT) ? injected : plain;
    }

    private static boolean has(int flags, int flag) {
        return (flags & flag) != 0;
    }
}
