package dev.weft.cli.perf;

import dev.weft.api.Registry;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.ServerSocket;

/** The side that does as one leader says, and then exits. */
final class Follower {
    /** Starts the line that tells where a follower listens. */
    static final String LISTENING = "listening on ";

    private static final int SPAWNED_PATIENCE_MILLIS = 60_000;

    private Follower() {}

    /** Returns the exit status. A follower that its leader spawned leaves the telling of a failure to that leader. */
    static int serve(InetSocketAddress address, boolean spawned) throws IOException, InterruptedException {
        try (ServerSocket server = listen(address);
                Weft weft = Weft.start()) {
            System.out.println(LISTENING + HostAndPort.format((InetSocketAddress) server.getLocalSocketAddress()));
            server.setSoTimeout(spawned ? SPAWNED_PATIENCE_MILLIS : 0);
            try (Control control = new Control(server.accept())) {
                try {
                    obey(weft.registry(), control);
                    return 0;
                } catch (IOException | RuntimeException e) {
                    tell(control, e);
                    if (spawned) {
                        return 1;
                    }
                    throw e;
                }
            }
        }
    }

    private static ServerSocket listen(InetSocketAddress address) throws IOException {
        try {
            return new ServerSocket(address.getPort(), 1, address.getAddress());
        } catch (IOException e) {
            throw new IOException("cannot listen on " + HostAndPort.format(address) + ": " + e.getMessage(), e);
        }
    }

    private static void obey(Registry registry, Control control) throws IOException, InterruptedException {
        for (Control.Message order = control.receive(); order.verb() == Control.Verb.PLAN; order = control.receive()) {
            try (Session session = new Session(registry, Plan.decode(order.words()), control)) {
                playRounds(session.join(control, false), control);
            }
        }
    }

    private static void playRounds(Player player, Control control) throws IOException, InterruptedException {
        try (Affinity _ = Affinity.pin(1)) {
            for (Control.Message order = control.receive();
                    order.verb() == Control.Verb.PLAY;
                    order = control.receive()) {
                Round round =
                        Round.play(player::play, Long.parseLong(order.words().getFirst()));
                control.send(Control.Verb.PLAYED, round.encode());
            }
        }
    }

    private static void tell(Control control, Exception failure) {
        try {
            control.send(Control.Verb.FAILED, PerfCommand.describe(failure));
        } catch (IOException | IllegalStateException e) {
            failure.addSuppressed(e);
        }
    }
}
