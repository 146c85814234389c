package dev.weft.job.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/** The table of processes, which grows as other jobs connect. */
final class Directory {
    private final Network network;
    private final List<Card> cards = new ArrayList<>();
    private final Map<String, Integer> numbers = new HashMap<>();

    Directory(Network network) {
        this.network = network;
    }

    /** Returns the process's number, which is the next if it is new. */
    synchronized int admit(Card card) {
        Integer known = numbers.get(card.id());
        if (known != null) {
            return known;
        }
        network.add(card.addresses());
        numbers.put(card.id(), cards.size());
        cards.add(card);
        return cards.size() - 1;
    }

    synchronized long countSeated(String seat, IntPredicate among) {
        return IntStream.range(0, cards.size())
                .filter(among)
                .filter(each -> cards.get(each).seat().equals(seat))
                .count();
    }

    synchronized byte[] describe(int[] processes) {
        checkCanGrow();
        StringBuilder text = new StringBuilder(network.choice.signature());
        for (int process : processes) {
            if (process < 0 || process >= cards.size()) {
                throw new IllegalArgumentException(
                        "process " + process + " is not between 0 and " + (cards.size() - 1));
            }
            text.append('\n').append(cards.get(process).text());
        }
        return text.toString().getBytes(UTF_8);
    }

    int[] admit(byte[] description) {
        checkCanGrow();
        List<String> lines = List.of(new String(description, UTF_8).split("\n", -1));
        if (!lines.getFirst().equals(network.choice.signature())) {
            throw new FabricException(
                    ErrorCode.PROTOCOL,
                    "this job runs on " + network.choice.signature() + ", but the other on "
                            + lines.getFirst().replaceAll("\\p{Cntrl}", "?"));
        }
        return lines.stream()
                .skip(1)
                .mapToInt(line -> admit(Card.parse(line, network.lanes.length)))
                .toArray();
    }

    void checkCanGrow() {
        if (network.hasNamedVector()) {
            throw new FabricException(
                    ErrorCode.INVALID,
                    "a job with WEFT_JOB_NAMED_AV can meet no other, since most ranks may only read that vector");
        }
    }
}
