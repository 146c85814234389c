package dev.weft.job.launch;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/** A client of PMI-1, as Hydra, Slurm's pmi2 plug-in and {@code weft run} serve it. */
final class Pmi implements Launch {
    /** Ends each part of a value but the last. */
    private static final String MORE = "+";

    /** Hydra drops the output that it has not passed on when it hears of an abort, and so the reason. */
    private static final long OUTPUT_NANOS = 300_000_000;

    private final PmiLine line;
    private final int rank;
    private final int size;
    private final boolean local;
    private final int longestValue;
    private final String name;
    private final int application;
    private final Thread deserter = new Thread(this::desert, "weft-pmi-exit");
    private final Vigil vigil = new Vigil();
    private volatile boolean finished;

    Pmi(PmiLine line, int rank, int size, boolean local) {
        if (rank < 0 || rank >= size) {
            throw new FabricException(ErrorCode.INVALID, "the launcher makes this rank " + rank + " of " + size);
        }
        this.line = line;
        this.rank = rank;
        this.size = size;
        this.local = local;
        accepted(line.ask("init pmi_version=1 pmi_subversion=1", "response_to_init"), "speak PMI-1");
        longestValue = number(line.ask("get_maxes", "maxes"), "vallen_max");
        name = line.ask("get_my_kvsname", "my_kvsname").getOrDefault("kvsname", "");
        application = Math.max(0, number(line.ask("get_appnum", "appnum"), "appnum"));
        line.whenLost(() -> {
            System.err.println("weft: rank " + rank + " has lost its launcher, and ends");
            Runtime.getRuntime().halt(1);
        });
        if (!local) {
            Runtime.getRuntime().addShutdownHook(deserter);
        }
    }

    /** For a launcher that listens, and tells each caller its rank. */
    static Pmi introduced(PmiLine line, int id, boolean local) {
        line.ask("initack pmiid=" + id, "initack");
        Map<String, String> told = new HashMap<>();
        for (int i = 0; i < 3; i++) {
            told.putAll(line.next("set"));
        }
        return new Pmi(line, number(told, "rank"), number(told, "size"), local);
    }

    @Override
    public int rank() {
        return rank;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public int application() {
        return application;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public boolean isLocal() {
        return local;
    }

    @Override
    public int[] nodes() {
        int[] nodes = Nodes.mapped(fetch("PMI_process_mapping").getOrDefault("value", ""), size);
        if (nodes != null && local) {
            return nodes;
        }
        put("host-" + rank, Nodes.hostName());
        put("process-" + rank, Vigil.identify(ProcessHandle.current()));
        barrier();
        if (nodes == null) {
            nodes = Nodes.numbered(IntStream.range(0, size)
                    .mapToObj(each -> get("host-" + each))
                    .toList());
        }
        int neighbour = Vigil.neighbour(nodes, rank);
        vigil.keep(get("process-" + neighbour), () -> {
            System.err.println("weft: rank " + neighbour + " has died, which ends the job");
            abort(1);
        });
        return nodes;
    }

    @Override
    public void put(String key, String value) {
        String rest = Base64.getUrlEncoder().withoutPadding().encodeToString((value + ".").getBytes(UTF_8));
        for (int part = 0; !rest.isEmpty(); part++) {
            String start = "put kvsname=" + name + " key=" + keyOf(key, part) + " value=";
            int room = Math.min(longestValue - 1, PmiLine.LONGEST - "cmd=\n".length() - start.length()) - MORE.length();
            int length = Math.min(Math.max(1, room), rest.length());
            String more = length < rest.length() ? MORE : "";
            accepted(line.ask(start + rest.substring(0, length) + more, "put_result"), "store " + key);
            rest = rest.substring(length);
        }
    }

    @Override
    public String get(String key) {
        StringBuilder whole = new StringBuilder();
        String text = MORE;
        for (int part = 0; text.endsWith(MORE); part++) {
            text = accepted(fetch(keyOf(key, part)), "find " + key).getOrDefault("value", "");
            whole.append(text.replace(MORE, ""));
        }
        String value = new String(Base64.getUrlDecoder().decode(whole.toString()), UTF_8);
        return value.substring(0, value.length() - 1); // the dot is there because PMI has no empty value
    }

    @Override
    public void barrier() {
        accepted(line.ask("barrier_in", "barrier_out"), "hold a barrier");
    }

    @Override
    public void abort(int status) {
        try {
            line.whenLost(() -> Runtime.getRuntime().halt(status));
            LockSupport.parkNanos(local ? 0 : OUTPUT_NANOS);
            line.send("abort exitcode=" + status);
            LockSupport.parkNanos(
                    Duration.ofSeconds(1).toNanos()); // the launcher should hear of the abort before the exit
        } finally {
            Runtime.getRuntime().halt(status);
        }
    }

    @Override
    public void finish() {
        vigil.end();
        barrier();
        line.whenLost(() -> {});
        finished = true;
        line.ask("finalize", "finalize_ack");
        try {
            Runtime.getRuntime().removeShutdownHook(deserter); // it would keep this bundle's classes
        } catch (IllegalStateException _) {
            // The JVM is on its way out.
        }
    }

    /** Hydra would end the job with status 0. */
    private void desert() {
        if (!finished) {
            System.err.println("weft: rank " + rank + " exits without finalizing, which ends the job");
            abort(1);
        }
    }

    private Map<String, String> fetch(String key) {
        return line.ask("get kvsname=" + name + " key=" + key, "get_result");
    }

    private static String keyOf(String key, int part) {
        return "weft-" + key + "-" + part;
    }

    private static Map<String, String> accepted(Map<String, String> reply, String wish) {
        if (!reply.getOrDefault("rc", "0").equals("0")) {
            throw new FabricException(
                    ErrorCode.IO,
                    "the launcher cannot " + wish + ": " + reply.getOrDefault("msg", "rc=" + reply.get("rc")));
        }
        return reply;
    }

    private static int number(Map<String, String> reply, String key) {
        try {
            return Integer.parseInt(reply.getOrDefault(key, ""));
        } catch (NumberFormatException e) {
            throw new FabricException(ErrorCode.PROTOCOL, "the launcher gave no number as " + key + " in " + reply, e);
        }
    }
}
