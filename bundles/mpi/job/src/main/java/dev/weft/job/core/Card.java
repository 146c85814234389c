package dev.weft.job.core;

import static java.util.stream.Collectors.joining;

import dev.weft.api.Address;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ThreadLocalRandom;

/**
 * All that others need to know of a process, as one line of text.
 *
 * @param id tells it from an earlier process that had its addresses
 * @param seat the cores that it may run on
 * @param addresses one for each lane, with their secrets
 */
record Card(String id, String seat, List<Address> addresses) {
    static Card own(List<Address> addresses) {
        return new Card(
                Long.toHexString(ThreadLocalRandom.current().nextLong()) + "-"
                        + ProcessHandle.current().pid(),
                ownSeat(),
                addresses);
    }

    static Card parse(String text, int lanes) {
        List<String> words = List.of(text.split(" ", -1));
        if (words.size() != 2 + lanes) {
            throw new IllegalArgumentException(
                    "a process is described in " + words.size() + " words, not " + (2 + lanes));
        }
        return new Card(
                words.get(0),
                words.get(1),
                words.stream().skip(2).map(Address::new).toList());
    }

    String text() {
        return id + " " + seat + " " + addresses.stream().map(Address::text).collect(joining(" "));
    }

    private static String ownSeat() {
        try {
            return Files.readAllLines(Path.of("/proc/self/status"), StandardCharsets.ISO_8859_1).stream()
                    .filter(line -> line.startsWith("Cpus_allowed_list:"))
                    .map(line -> line.substring(line.indexOf(':') + 1).strip())
                    .findFirst()
                    .orElse("any");
        } catch (IOException _) {
            return "any";
        }
    }
}
