package dev.weft.benchmarks;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * Times requests and replies between two JVMs on loopback, through the messenger and through Netty in turn. A client keeps
 * a number of requests under way, and sends a new one for each reply. Both sides get each message as an array of its own.
 *
 * <p>The arguments are the size, the rounds, and the numbers of requests under way.
 */
public final class RequestReply {
    static final Duration WARM_UP = Duration.ofSeconds(20);
    static final Duration MEASURED = Duration.ofSeconds(2);

    private static final List<String> CONTENDERS = List.of("netty", "weft-tcp", "weft");

    /** Both sides of one library. */
    interface Contender {
        /** Prints the address, and serves until the process ends. */
        void serve() throws Exception;

        /** Returns the replies in a second. */
        double ask(String address, int size, int window) throws Exception;
    }

    /** Counts replies in the measured time, and reads the clock for only some. */
    static final class Tally {
        private static final int LOOK_EVERY = 256;

        private final long begun = System.nanoTime();
        private long replies;
        private long start;
        private long repliesAtStart;
        double rate;

        /** Returns whether to go on. */
        boolean count() {
            if (++replies % LOOK_EVERY == 0 && rate == 0) {
                long now = System.nanoTime();
                if (repliesAtStart == 0 && now - begun > WARM_UP.toNanos()) {
                    start = now;
                    repliesAtStart = replies;
                } else if (repliesAtStart > 0 && now - start > MEASURED.toNanos()) {
                    rate = (replies - repliesAtStart) * 1e9 / (now - start);
                }
            }
            return rate == 0;
        }
    }

    private RequestReply() {}

    public static void main(String[] words) throws Exception {
        if (words.length > 0 && words[0].equals("serve")) {
            contender(words[1]).serve();
        } else if (words.length > 0 && words[0].equals("ask")) {
            System.out.println(
                    contender(words[1]).ask(words[2], Integer.parseInt(words[3]), Integer.parseInt(words[4])));
            System.exit(0);
        } else {
            List<String> given = List.of(words.length > 2 ? words : new String[] {"64", "3", "1", "16", "256"});
            System.out.printf("%9s %12s %20s %20s%n", "under way", "netty", "weft over tcp", "weft");
            for (String window : given.subList(2, given.size())) {
                compare(given.getFirst(), Integer.parseInt(given.get(1)), window);
            }
        }
    }

    private static void compare(String size, int rounds, String window) throws IOException {
        double[][] rates = new double[CONTENDERS.size()][rounds];
        for (int round = 0; round < rounds; round++) {
            for (int i = 0; i < rates.length; i++) {
                rates[i][round] = measure(CONTENDERS.get(i), size, window);
            }
        }
        double[] medians = Stream.of(rates)
                .mapToDouble(each -> Arrays.stream(each).sorted().toArray()[rounds / 2])
                .toArray();
        System.out.printf(
                Locale.ROOT,
                "%9s %,10.0f/s %,11.0f/s %5.1fx %,11.0f/s %5.1fx%n",
                window,
                medians[0],
                medians[1],
                medians[1] / medians[0],
                medians[2],
                medians[2] / medians[0]);
    }

    private static double measure(String contender, String size, String window) throws IOException {
        Process server = start("serve", contender);
        try {
            Process client = start("ask", contender, server.inputReader().readLine(), size, window);
            double rate = Double.parseDouble(client.inputReader().readLine());
            client.onExit().join();
            return rate;
        } finally {
            server.destroy();
            server.onExit().join();
        }
    }

    private static Process start(String... words) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(ManagementFactory.getRuntimeMXBean().getInputArguments());
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), RequestReply.class.getName()));
        command.addAll(List.of(words));
        return new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    private static Contender contender(String name) {
        return name.equals("netty") ? new NettyContender() : new MessengerContender(name.equals("weft-tcp"));
    }
}
