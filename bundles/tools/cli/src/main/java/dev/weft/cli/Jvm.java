package dev.weft.cli;

import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Commands that start another JVM like this one. */
public final class Jvm {
    private Jvm() {}

    /** With this one's options, and no class path yet. */
    public static List<String> same() {
        String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
        return Stream.concat(Stream.of(java), ManagementFactory.getRuntimeMXBean().getInputArguments().stream())
                .toList();
    }

    /** One that runs {@code weft} with these words. */
    public static List<String> weft(String... words) {
        return Stream.of(
                        same(),
                        List.of("-cp", System.getProperty("java.class.path"), Main.class.getName()),
                        List.of(words))
                .flatMap(List::stream)
                .toList();
    }
}
