package dev.weft.cli.trace;

import com.google.gson.JsonObject;
import dev.weft.cli.trace.TraceFile.Identity;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the send of each receive. Both endpoints number their messages, so the addresses and the number name one. The rest
 * is here to rule out that an address was used again, or that the two counts have come apart.
 */
final class Pairing {
    /** An event, by its file and its index there. */
    record Place(int file, long index) {}

    record Link(Place send, Place receive) {}

    /** @param early the receives that seem to precede their sends, by the clocks */
    record Outcome(List<Link> links, long sends, long receives, long early) {}

    private record Message(String from, String to, long number) {}

    /** It is the same in every file that has the event, as two dumps of one process may. */
    private record Occurrence(Identity endpoint, long id, Message message) {}

    /** @param length -1 for a receive that did not take the whole message */
    private record End(Place place, Occurrence occurrence, long time, String tag, long length) {
        Identity endpoint() {
            return occurrence.endpoint();
        }
    }

    /** @param peer empty for one that the trace does not name */
    private record Lane(Identity sender, String peer) {}

    private record Pair(End send, End receive) {
        List<Identity> endpoints() {
            return List.of(send.endpoint(), receive.endpoint());
        }

        boolean agrees() {
            return send.tag().equals(receive.tag()) && (receive.length() < 0 || receive.length() == send.length());
        }
    }

    private final long skew;
    private final Map<Occurrence, End> sends = new LinkedHashMap<>();
    private final Map<Occurrence, End> receives = new LinkedHashMap<>();

    /** The times after which a sender's earlier numbers may stand for other messages at the receiver. */
    private final Map<Lane, NavigableSet<Long>> breaks = new HashMap<>();

    private long early;

    Pairing(Duration skew) {
        this.skew = skew.toNanos();
    }

    void read(int fileNumber, TraceFile file) throws IOException {
        Map<Lane, Long> lastNumbers = new HashMap<>();
        file.forEachEvent((index, event) -> {
            String name = text(event, "ph").equals("X") ? text(event, "name") : "";
            if (!name.endsWith(" send") && !name.endsWith(" receive")) {
                return;
            }
            JsonObject arguments = TraceFile.required(event, "args").getAsJsonObject();
            Identity own = file.endpointOf(event);
            Lane lane = new Lane(own, text(arguments, "peer"));
            long time = file.timeOf(event);
            long number = number(arguments, "message");
            long length = number(arguments, "length");
            Place place = new Place(fileNumber, index);
            switch (name) {
                case "post send" -> {
                    Long last = lastNumbers.put(lane, number);
                    if (number == 0 || (last != null && number <= last)) {
                        addBreak(lane, time);
                    }
                    Occurrence sent = new Occurrence(
                            own, number(arguments, "id"), new Message(own.address(), lane.peer(), number));
                    sends.putIfAbsent(sent, new End(place, sent, time, text(arguments, "tag"), length));
                }
                case "failure send" -> {
                    // Nothing that was queued follows a cancelled send.
                    if (!text(arguments, "reason").startsWith("CANCELLED")) {
                        addBreak(lane, time);
                    }
                }
                case "completion receive", "failure receive" -> {
                    boolean whole = name.startsWith("completion") && length > 0; // a discarded message has none
                    if (number != 0 || whole) {
                        Occurrence taken = new Occurrence(
                                own, number(arguments, "id"), new Message(lane.peer(), own.address(), number));
                        receives.putIfAbsent(
                                taken, new End(place, taken, time, text(arguments, "tag"), whole ? length : -1));
                    }
                }
                default -> {}
            }
        });
    }

    Outcome link() {
        Map<Message, List<End>> byMessage = sends.values().stream()
                .filter(send -> send.occurrence().message().number() != 0)
                .collect(Collectors.groupingBy(send -> send.occurrence().message()));
        List<Pair> pairs = new ArrayList<>();
        for (End receive : receives.values()) {
            List<End> numbered = byMessage.getOrDefault(receive.occurrence().message(), List.of());
            List<End> possible =
                    numbered.stream().filter(send -> mayLeadTo(send, receive)).toList();
            if (possible.size() == 1) {
                pairs.add(new Pair(possible.getFirst(), receive));
            } else if (numbered.size() == 1 && numbered.getFirst().time() > receive.time() + skew) {
                early++;
            }
        }
        // If one pair differs, the counts are off, and those that look alike do so by chance.
        Set<List<Identity>> miscounted = pairs.stream()
                .filter(pair -> !pair.agrees())
                .map(Pair::endpoints)
                .collect(Collectors.toSet());
        Map<Place, Long> claims =
                pairs.stream().collect(Collectors.groupingBy(pair -> pair.send().place(), Collectors.counting()));
        List<Link> links = pairs.stream()
                .filter(pair -> !miscounted.contains(pair.endpoints())
                        && claims.getOrDefault(pair.send().place(), 0L) == 1)
                .map(pair -> new Link(pair.send().place(), pair.receive().place()))
                .toList();
        return new Outcome(links, sends.size(), receives.size(), early);
    }

    private boolean mayLeadTo(End send, End receive) {
        long latest = receive.time() + skew;
        return send.time() <= latest
                && send.time() >= receive.endpoint().opened() - skew
                && Stream.of(receive.endpoint().address(), "")
                        .map(peer -> breaks.getOrDefault(
                                        new Lane(send.endpoint(), peer), Collections.emptyNavigableSet())
                                .higher(send.time()))
                        .allMatch(time -> time == null || time > latest);
    }

    private void addBreak(Lane lane, long time) {
        breaks.computeIfAbsent(lane, _ -> new TreeSet<>()).add(time);
    }

    private static String text(JsonObject object, String key) {
        return object.has(key) ? object.get(key).getAsString() : "";
    }

    private static long number(JsonObject object, String key) {
        return object.has(key) ? object.get(key).getAsLong() : 0;
    }
}
