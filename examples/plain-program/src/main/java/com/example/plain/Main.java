package com.example.plain;

import dev.weft.api.HookTarget;
import dev.weft.embed.Weft;
import dev.weft.messenger.Messenger;
import dev.weft.messenger.Peer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;

/** Two Wefts in one JVM. One loses shm and gets it back, while a hook counts its messages. */
public final class Main {
    private static final Duration PATIENCE = Duration.ofSeconds(30);

    private Main() {}

    public static void main(String[] arguments) throws Exception {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        try (Weft weft = Weft.start();
                Messenger client = Messenger.builder().host("127.0.0.1").open(weft.registry());
                Messenger server = Messenger.builder().host("127.0.0.1").open()) {
            Peer peer = client.peer(server.address());
            weft.monitor().addHook("perf", HookTarget.provider("ofi_link"));
            exchange(peer, server, "with shm");

            weft.uninstall("shm");
            exchange(peer, server, "without it");

            weft.install(Weft.defaultBundles().stream()
                    .filter(jar -> jar.toString().contains("weft-shm-"))
                    .toList());
            exchange(peer, server, "with it again");
            System.out.println(
                    "counted by " + weft.monitor().reports().getFirst().hook());
        }
        System.out.println("threads left: "
                + Thread.getAllStackTraces().keySet().stream()
                        .filter(thread -> !before.contains(thread))
                        .map(Thread::getName)
                        .filter(name -> !name.matches("ForkJoinPool.*|VirtualThread.*")) // the JDK's own, for all
                        .toList());
    }

    private static void exchange(Peer peer, Messenger server, String text) throws Exception {
        peer.send(1, text.getBytes(StandardCharsets.UTF_8), PATIENCE);
        System.out.println(server.receive(1, PATIENCE).text());
    }
}
