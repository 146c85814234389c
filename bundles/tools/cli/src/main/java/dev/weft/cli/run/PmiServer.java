package dev.weft.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Serves PMI-1 on a socket in a private folder, since the ranks' secrets pass through it. */
final class PmiServer implements AutoCloseable {
    private final ServerSocketChannel listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
    private final Map<String, String> values = new ConcurrentHashMap<>();
    private final List<SocketChannel> atBarrier = new ArrayList<>();
    private final int size;
    private final Verdict verdict;

    PmiServer(Path socket, int size, Verdict verdict) throws IOException {
        this.size = size;
        this.verdict = verdict;
        values.put("PMI_process_mapping", "(vector,(0,1," + size + "))");
        listener.bind(UnixDomainSocketAddress.of(socket), size);
        Thread.ofPlatform().daemon().start(this::admit);
    }

    private void admit() {
        try {
            while (true) {
                SocketChannel rank = listener.accept();
                Thread.ofPlatform().daemon().start(() -> serve(rank));
            }
        } catch (IOException e) {
            if (listener.isOpen()) {
                verdict.fail(1, "cannot accept a rank: " + e);
            }
        }
    }

    private void serve(SocketChannel channel) {
        try (BufferedReader lines = new BufferedReader(Channels.newReader(channel, UTF_8))) {
            int rank = Integer.parseInt(word(requireNonNullElse(lines.readLine(), ""), "pmiid"));
            if (rank < 0 || rank >= size || !verdict.joined(rank)) {
                return;
            }
            reply(channel, "initack\ncmd=set size=" + size + "\ncmd=set rank=" + rank + "\ncmd=set debug=0");
            for (String line; (line = lines.readLine()) != null && answer(line, rank, channel); ) {}
        } catch (IOException | NumberFormatException _) {
            // The rank's exit says more than its connection's end.
        }
    }

    /** Returns whether more may follow. */
    private boolean answer(String line, int rank, SocketChannel channel) {
        switch (word(line, "cmd")) {
            case "init" -> reply(channel, "response_to_init pmi_version=1 pmi_subversion=1 rc=0");
            case "get_maxes" -> reply(channel, "maxes kvsname_max=256 keylen_max=64 vallen_max=1024");
            case "get_my_kvsname" ->
                reply(
                        channel,
                        "my_kvsname kvsname=run-" + ProcessHandle.current().pid());
            case "get_appnum" -> reply(channel, "appnum appnum=0");
            case "put" -> {
                values.put(word(line, "key"), word(line, "value"));
                reply(channel, "put_result rc=0");
            }
            case "get" -> {
                String value = values.get(word(line, "key"));
                reply(channel, value == null ? "get_result rc=1 msg=no_such_key" : "get_result rc=0 value=" + value);
            }
            case "barrier_in" -> arrive(channel);
            case "abort" -> verdict.aborted(rank, Integer.parseInt(word(line, "exitcode")));
            case "finalize" -> {
                verdict.finalized(rank);
                reply(channel, "finalize_ack");
                return false;
            }
            default -> reply(channel, "unknown rc=1");
        }
        return true;
    }

    private synchronized void arrive(SocketChannel channel) {
        atBarrier.add(channel);
        if (atBarrier.size() == size) {
            atBarrier.forEach(each -> reply(each, "barrier_out"));
            atBarrier.clear();
        }
    }

    private static void reply(SocketChannel channel, String text) {
        try {
            channel.write(UTF_8.encode("cmd=" + text + "\n"));
        } catch (IOException _) {
            // That rank has died, which its exit will tell.
        }
    }

    private static String word(String line, String key) {
        for (String word : line.split(" ", -1)) {
            if (word.startsWith(key + "=")) {
                return word.substring(key.length() + 1);
            }
        }
        return "";
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }
}
