package dev.weft.engine;

import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The rules of matching, on two plain lists that are searched from the front. Every message arrives whole. */
final class MatchingModel {
    /** A receive, of which {@code used} bytes are taken. */
    record Posted(long context, long source, int flags, long tag, long ignore, int size, int used) {
        boolean accepts(Sent message) {
            return (flags & Flags.TAGGED) == message.kind()
                    && (source < 0 || source == message.source())
                    && ((tag ^ message.tag()) & ~ignore) == 0;
        }

        boolean has(int flag) {
            return (flags & flag) != 0;
        }
    }

    record Sent(long number, long source, int kind, long tag, int length) {}

    record Outcome(long context, long message, long offset, long length, boolean givesBack, ErrorCode error) {}

    final List<Posted> posted = new ArrayList<>();
    final Map<Long, Sent> claimed = new TreeMap<>();
    private final List<Sent> held = new ArrayList<>();
    private final List<Outcome> outcomes = new ArrayList<>();
    private final long leastSpace;

    MatchingModel(long leastSpace) {
        this.leastSpace = leastSpace;
    }

    void post(Posted receive) {
        if (receive.has(Flags.PEEK)) {
            peek(receive);
        } else if (receive.has(Flags.CLAIM)) {
            fill(receive, claimed.remove(receive.context()));
        } else {
            posted.add(receive);
            List<Sent> earlier = List.copyOf(held);
            held.clear();
            earlier.forEach(this::arrive);
        }
    }

    void arrive(Sent message) {
        for (int i = 0; i < posted.size(); i++) {
            if (posted.get(i).accepts(message)) {
                posted.addAll(i, fill(posted.remove(i), message));
                return;
            }
        }
        held.add(message);
    }

    void cancel(Posted receive) {
        posted.remove(receive);
        outcomes.add(new Outcome(
                receive.context(), 0, receive.used(), 0, receive.has(Flags.MULTI_RECEIVE), ErrorCode.CANCELLED));
    }

    /** What has ended since the last call. */
    List<Outcome> poll() {
        List<Outcome> ended = List.copyOf(outcomes);
        outcomes.clear();
        return ended;
    }

    private void peek(Posted receive) {
        Sent message = held.stream().filter(receive::accepts).findFirst().orElse(null);
        if (message == null) {
            outcomes.add(new Outcome(receive.context(), 0, 0, 0, false, ErrorCode.NO_MESSAGE));
            return;
        }
        outcomes.add(new Outcome(receive.context(), message.number(), 0, 0, false, null));
        if (receive.has(Flags.CLAIM)) {
            claimed.put(receive.context(), message);
        }
        if (receive.has(Flags.CLAIM | Flags.DISCARD)) {
            held.remove(message);
        }
    }

    /** Returns what is left of the receive, if anything. */
    private List<Posted> fill(Posted receive, Sent message) {
        int wanted = receive.has(Flags.DISCARD) ? 0 : message.length();
        int length = Math.min(wanted, receive.size() - receive.used());
        int used = receive.used() + length;
        boolean stays = receive.has(Flags.MULTI_RECEIVE) && receive.size() - used >= leastSpace;
        outcomes.add(new Outcome(
                receive.context(),
                message.number(),
                receive.used(),
                length,
                receive.has(Flags.MULTI_RECEIVE) && !stays,
                length < wanted ? ErrorCode.TRUNCATED : null));
        return stays
                ? List.of(new Posted(
                        receive.context(),
                        receive.source(),
                        receive.flags(),
                        receive.tag(),
                        receive.ignore(),
                        receive.size(),
                        used))
                : List.of();
    }
}
