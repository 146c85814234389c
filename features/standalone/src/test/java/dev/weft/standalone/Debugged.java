package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.AddressVector;
import dev.weft.api.Flags;
import dev.weft.api.HookTarget;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;

/** Two shm endpoints under the debug hook. Nothing moves between them unless the test polls. */
abstract class Debugged {
    static final long ANY = AddressVector.ANY;

    /** Keeps a send in flight until the peer has polled. */
    static final int HELD = Flags.TAGGED | Flags.DELIVERY_COMPLETE;

    static Instance instance;

    final Warnings warnings = new Warnings();
    final Lab lab = new Lab(instance.registry, () -> Platform.fastest("shm"));
    final Node a = lab.node();
    final Node b = lab.node();
    final long toB = a.peer(b);
    final long toA = b.peer(a);

    @BeforeAll
    static void start() {
        instance = new Instance("udp", "rxd", "rxm");
        instance.weft.monitor().addHook("debug", HookTarget.ALL);
    }

    @AfterAll
    static void stop() {
        instance.close();
    }

    @AfterEach
    void forget() {
        List<String> faults = instance.weft.monitor().endpoints().stream()
                .flatMap(each -> each.faults().stream())
                .toList();
        lab.close();
        warnings.close();
        instance.weft.monitor().reset();
        assertThat(faults).isEmpty();
    }

    /** Each finding as its kind and count. */
    static List<String> found() {
        return records("findings").stream()
                .map(row -> row.get("kind") + " " + row.get("count"))
                .toList();
    }

    static long outstanding() {
        return (Long) records("summary").getFirst().get("outstanding");
    }

    static List<Map<String, Object>> records(String table) {
        return instance.weft.monitor().reports().stream()
                .flatMap(report -> report.tables().stream())
                .filter(each -> each.name().equals(table))
                .flatMap(each -> each.records().stream())
                .toList();
    }

    /** How a stack shows the line after the caller's. */
    static String nextLine() {
        StackTraceElement caller = new Throwable().getStackTrace()[1];
        return "%s.%s(%s:%d)"
                .formatted(
                        caller.getClassName(),
                        caller.getMethodName(),
                        caller.getFileName(),
                        caller.getLineNumber() + 1);
    }
}
