package mpi;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a process is told about its job. */
final class Environment {
    private static final List<String> THREAD_LEVELS = List.of("SINGLE", "FUNNELED", "SERIALIZED", "MULTIPLE");

    private Environment() {}

    /** The content of {@code MPI.INFO_ENV}. */
    static Map<String, String> facts(Session session, String @Nullable [] args) {
        String[] command = System.getProperty("sun.java.command", "").split(" ", 3);
        boolean fromSource = command.length > 1 && command[0].startsWith("jdk.compiler/");
        Map<String, String> facts = new LinkedHashMap<>();
        facts.put("command", command[fromSource ? 1 : 0]);
        facts.put("argv", args == null ? "" : String.join(" ", args));
        facts.put("maxprocs", Integer.toString(session.job.size()));
        facts.put("host", session.job.host());
        facts.put("arch", System.getProperty("os.arch"));
        facts.put("wdir", System.getProperty("user.dir"));
        facts.put("thread_level", "MPI_THREAD_" + THREAD_LEVELS.get(session.threadLevel));
        return facts;
    }

    /** The value of a predefined attribute of communicators, or null for any other key. */
    static @Nullable Integer attribute(Session session, int key) {
        return switch (key) {
            case MPI.TAG_UB -> session.messages.largestTag();
            case MPI.HOST -> MPI.PROC_NULL;
            case MPI.IO -> MPI.ANY_SOURCE;
            case MPI.WTIME_IS_GLOBAL -> 0;
            case MPI.APPNUM -> session.job.application();
            case MPI.LASTUSEDCODE -> MPI.ERR_LASTCODE;
            case MPI.UNIVERSE_SIZE -> session.job.size();
            default -> null;
        };
    }
}
