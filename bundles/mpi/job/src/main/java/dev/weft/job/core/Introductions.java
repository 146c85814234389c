package dev.weft.job.core;

import static java.util.stream.Collectors.joining;

import dev.weft.job.launch.Launch;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Gets every rank's card: all from the launcher, or only those of each host's first rank, which fetch the rest over the fabric. */
final class Introductions {
    private final Launch launch;
    private final int[] nodes;
    private final Network network;
    private final Letters letters;
    private final Card own;
    private final int[] roots;

    Introductions(Launch launch, int[] nodes, Network network, Letters letters, Card own) {
        this.launch = launch;
        this.nodes = nodes;
        this.network = network;
        this.letters = letters;
        this.own = own;
        roots = new int[IntStream.of(nodes).max().orElseThrow() + 1];
        for (int rank = nodes.length - 1; rank >= 0; rank--) {
            roots[nodes[rank]] = rank;
        }
    }

    void publish() {
        if (!isThroughRoots() || roots[nodes[launch.rank()]] == launch.rank()) {
            launch.put("card-" + launch.rank(), own.text());
        }
    }

    /** After a barrier, returns the cards in the order of the ranks. */
    List<Card> collect() {
        if (!isThroughRoots()) {
            return IntStream.range(0, nodes.length).mapToObj(this::published).toList();
        }
        int root = roots[nodes[launch.rank()]];
        String line = launch.rank() + " " + own.text() + "\n";
        if (root != launch.rank()) {
            write(published(root), "member", line);
            return List.copyOf(parse(letters.take("table")).values());
        }
        String members = read(
                "member",
                IntStream.of(nodes).filter(node -> node == nodes[root]).count() - 1);
        IntStream.of(roots)
                .filter(other -> other != root)
                .forEach(other -> write(published(other), "node", line + members));
        String table = line + members + read("node", roots.length - 1);
        parse(members).values().forEach(member -> write(member, "table", table));
        return List.copyOf(parse(table).values());
    }

    /** A named vector must be filled in the order of the ranks, and only by its maker. */
    private boolean isThroughRoots() {
        return network.choice.tuning().rootsOnly() && !network.choice.tuning().namedVector();
    }

    private Card published(int rank) {
        return rank == launch.rank() ? own : Card.parse(launch.get("card-" + rank), network.lanes.length);
    }

    private void write(Card to, String subject, String body) {
        letters.send(letters.peerAt(to.addresses().getFirst()), subject, body);
    }

    private String read(String subject, long count) {
        return Stream.generate(() -> letters.take(subject)).limit(count).collect(joining());
    }

    private NavigableMap<Integer, Card> parse(String lines) {
        NavigableMap<Integer, Card> cards = new TreeMap<>();
        lines.lines()
                .map(line -> line.split(" ", 2))
                .forEach(words -> cards.put(Integer.valueOf(words[0]), Card.parse(words[1], network.lanes.length)));
        return cards;
    }
}
