package dev.weft.ucx;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;

/** The channels of links that have ended. Each sends its last frames, waits until they have arrived, and closes. */
final class Partings {
    static final long PATIENCE_NANOS = Duration.ofMinutes(1).toNanos();

    /** An id that no link has. */
    private static final long NOBODY = 1;

    private enum Stage {
        SENDING,
        FLUSHING,
        CLOSING
    }

    private final Station station;
    private final List<Parting> all = new ArrayList<>();

    Partings(Station station) {
        this.station = station;
    }

    boolean isEmpty() {
        return all.isEmpty();
    }

    /** With no frames, the peer has gone and the channel only closes. */
    void add(Channel channel, long link, long remoteLink, List<byte[]> lastFrames) {
        all.add(new Parting(channel, link, remoteLink, lastFrames));
    }

    /** Answers a HELLO for which there is no link, unless a GOODBYE for it is on its way. */
    void refuse(Greeting hello) {
        if (all.stream().anyMatch(parting -> parting.answers(hello) && parting.remoteLink == hello.from())) {
            return;
        }
        long link = hello.to() == 0 ? NOBODY : hello.to();
        try {
            add(
                    station.worker().connect(hello.worker()),
                    link,
                    hello.from(),
                    List.of(station.greeting(Frame.GOODBYE, link, hello.from())));
        } catch (IOException _) {
            // It has gone too.
        }
    }

    /** A peer that has said goodbye may never read again. */
    void onGoodbye(Greeting goodbye) {
        all.stream().filter(parting -> parting.answers(goodbye)).forEach(parting -> parting.wanted = false);
    }

    void onFailure(long endpoint, int status) {
        all.stream()
                .filter(parting -> parting.channel.endpoint == endpoint)
                .forEach(parting -> parting.channel.fail(status));
    }

    /** Returns how many have finished. */
    int progress() {
        int before = all.size();
        all.removeIf(Parting::advance);
        return before - all.size();
    }

    private static final class Parting {
        final Channel channel;
        final long link;
        final long remoteLink;
        final ArrayDeque<byte[]> frames;
        final long deadline = System.nanoTime() + PATIENCE_NANOS;
        Stage stage = Stage.SENDING;
        boolean wanted;

        Parting(Channel channel, long link, long remoteLink, List<byte[]> lastFrames) {
            this.channel = channel;
            this.link = link;
            this.remoteLink = remoteLink;
            frames = new ArrayDeque<>(lastFrames);
            wanted = !frames.isEmpty();
        }

        boolean answers(Greeting greeting) {
            return greeting.to() == link || greeting.from() == remoteLink;
        }

        /** Returns whether it has finished. */
        boolean advance() {
            while (stage != Stage.CLOSING) {
                boolean ready = channel.isReady();
                boolean hopeless = !wanted || channel.failure() != 0 || System.nanoTime() - deadline > 0;
                if (hopeless || (ready && stage == Stage.FLUSHING)) {
                    stage = Stage.CLOSING;
                    channel.close();
                } else if (!ready) {
                    return false;
                } else if (frames.isEmpty()) {
                    stage = Stage.FLUSHING;
                    channel.flush();
                } else {
                    channel.send(frames.removeFirst());
                }
            }
            return channel.isReady();
        }
    }
}
