package dev.weft.standalone;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** How many threads, descriptors and mapped files of each kind this process has. */
record Leftovers(Map<String, Long> counts) {
    /** Threads that pools of the JDK and of Weft keep for a while. */
    private static final Pattern POOLED =
            Pattern.compile("ForkJoinPool|VirtualThread|weft-discovery|SCR Component Registry");

    static Leftovers now() throws IOException {
        while (threads("weft-control-starting") > 0) {
            LockSupport.parkNanos(5_000_000); // each Weft opens its socket a little late
        }
        List<String> all = new ArrayList<>();
        Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> !POOLED.matcher(name).lookingAt())
                .forEach(name -> all.add("thread " + name));
        for (File descriptor : new File("/proc/self/fd").listFiles()) {
            try {
                all.add("descriptor " + Files.readSymbolicLink(descriptor.toPath()));
            } catch (NoSuchFileException _) {
                // The listing's own.
            }
        }
        Files.readAllLines(Path.of("/proc/self/maps")).stream()
                .filter(line -> line.matches(".*(weft|jna).*"))
                .forEach(line -> all.add("mapping " + line.substring(line.indexOf('/'))));
        return new Leftovers(all.stream()
                .collect(Collectors.groupingBy(
                        name -> name.replaceAll("(?<=ucx_shm_posix_)\\w+|\\d+", "N"), Collectors.counting())));
    }

    static long threads(String prefix) {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith(prefix))
                .count();
    }

    Map<String, Long> beyond(Leftovers earlier) {
        Map<String, Long> more = new TreeMap<>(counts);
        more.replaceAll((kind, count) -> count - earlier.counts.getOrDefault(kind, 0L));
        more.values().removeIf(count -> count <= 0);
        return more;
    }
}
