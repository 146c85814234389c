package dev.weft.cli.run;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What the words after {@code weft run} ask for. They are read by hand, since most are the JVM's. */
final class Request {
    static final String USAGE = """
            Usage: weft run [-n RANKS] [--mca NAME VALUE]... [-x NAME=VALUE]... [JVM OPTION]... PROGRAM [ARGUMENT]...
            Starts a job on this host, on loopback.
              PROGRAM           A source file, a main class, or -jar and a jar.
              -n, -np RANKS     How many ranks. The default is 1.
              --mca NAME VALUE  Sets OMPI_MCA_NAME for the ranks.
              -x NAME=VALUE     Sets an environment variable for the ranks.
              -cp PATH          The program's class path. Weft is added to it.""";

    private static final int MOST_RANKS = 4096;
    private static final Set<String> JVM_OPTIONS_WITH_VALUE = Set.of(
            "-p",
            "--module-path",
            "--upgrade-module-path",
            "--add-modules",
            "--limit-modules",
            "--add-opens",
            "--add-exports",
            "--add-reads",
            "--patch-module",
            "--enable-native-access");

    final Map<String, String> variables = new HashMap<>();
    final List<String> jvmOptions = new ArrayList<>();
    final List<String> arguments;
    int ranks = 1;
    boolean help;
    String classPath = System.getenv().getOrDefault("CLASSPATH", ".");
    String program = "";

    /** @throws IllegalArgumentException for bad usage */
    Request(List<String> line) {
        Deque<String> words = new ArrayDeque<>(line);
        while (program.isEmpty() && !help) {
            if (words.isEmpty()) {
                throw new IllegalArgumentException("name a source file or a main class to run");
            }
            read(words.remove(), words);
        }
        arguments = List.copyOf(words);
    }

    private void read(String word, Deque<String> words) {
        switch (word) {
            case "-h", "--help" -> help = true;
            case "-n", "-np", "--np" -> ranks = count(value(word, words));
            case "--mca", "-mca" -> variables.put("OMPI_MCA_" + value(word, words), value(word, words));
            case "-x" -> export(value(word, words));
            case "-cp", "-classpath", "--class-path" -> classPath = value(word, words);
            case "-jar" -> {
                classPath = value(word, words);
                program = MainClass.of(classPath);
            }
            default -> {
                if (word.startsWith("--class-path=")) {
                    classPath = word.substring(word.indexOf('=') + 1);
                } else if (word.matches("-n=?\\d+")) {
                    ranks = count(word.replaceAll("\\D", ""));
                } else if (JVM_OPTIONS_WITH_VALUE.contains(word)) {
                    jvmOptions.addAll(List.of(word, value(word, words)));
                } else if (word.startsWith("-") || word.startsWith("@")) {
                    jvmOptions.add(word);
                } else {
                    program = word;
                }
            }
        }
    }

    /** A name alone is passed on anyway. */
    private void export(String setting) {
        int equals = setting.indexOf('=');
        if (equals > 0) {
            variables.put(setting.substring(0, equals), setting.substring(equals + 1));
        }
    }

    private static String value(String option, Deque<String> words) {
        if (words.isEmpty()) {
            throw new IllegalArgumentException(option + " lacks a value");
        }
        return words.remove();
    }

    private static int count(String text) {
        int count = text.strip().matches("\\d{1,9}") ? Integer.parseInt(text.strip()) : 0;
        if (count < 1 || count > MOST_RANKS) {
            throw new IllegalArgumentException(
                    "the number of ranks is '" + text + "', but must be from 1 to " + MOST_RANKS);
        }
        return count;
    }
}
