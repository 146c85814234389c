package dev.weft.job.launch;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Which ranks share a host. */
public final class Nodes {
    private static final Pattern BLOCK = Pattern.compile("\\((\\d{1,9}),([1-9]\\d{0,8}),([1-9]\\d{0,8})\\)");

    private Nodes() {}

    /** The kernel's name comes first, since the JDK's asks a name server. */
    public static String hostName() {
        try {
            Path kernel = Path.of("/proc/sys/kernel/hostname");
            return Files.exists(kernel)
                    ? Files.readString(kernel).strip()
                    : InetAddress.getLocalHost().getHostName();
        } catch (IOException _) {
            return "localhost";
        }
    }

    /**
     * Reads {@code (vector,(FIRST NODE,NODES,RANKS ON EACH),...)}, whose blocks repeat until all ranks are placed.
     *
     * @return null if the text is no such thing
     */
    static int @Nullable [] mapped(String mapping, int size) {
        Matcher block = BLOCK.matcher(mapping);
        if (!mapping.startsWith("(vector,") || !block.find()) {
            return null;
        }
        List<Long> nodes = new ArrayList<>();
        while (nodes.size() < size) {
            long each = Long.parseLong(block.group(3));
            long ranks = Long.parseLong(block.group(2)) * each;
            for (long i = 0; i < ranks && nodes.size() < size; i++) {
                nodes.add(Long.parseLong(block.group(1)) + i / each);
            }
            if (!block.find()) {
                block.find(0);
            }
        }
        return numbered(nodes);
    }

    /** Numbers the hosts in the order of their first ranks. */
    static int[] numbered(List<?> hosts) {
        Map<Object, Integer> numbers = new HashMap<>();
        int[] nodes = new int[hosts.size()];
        for (int rank = 0; rank < nodes.length; rank++) {
            numbers.putIfAbsent(hosts.get(rank), numbers.size());
            nodes[rank] = requireNonNull(numbers.get(hosts.get(rank)));
        }
        return nodes;
    }
}
