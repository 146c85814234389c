package dev.weft.cli.run;

import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;

/** Passes a rank's output on in whole lines, so that ranks do not mix within one. A prompt follows after a moment. */
final class Relay implements Runnable {
    private static final int PATIENCE_MILLIS = 200;

    private final InputStream from;
    private final PrintStream to;
    private final byte[] held = new byte[1 << 16];
    private int length;

    Relay(InputStream from, PrintStream to) {
        this.from = from;
        this.to = to;
    }

    @Override
    public void run() {
        try (from) {
            for (int count; (count = from.read(held, length, held.length - length)) >= 0; ) {
                length += count;
                int end = length;
                while (end > 0 && held[end - 1] != '\n') {
                    end--;
                }
                pass(end);
                if (length == held.length || (length > 0 && !moreComes())) {
                    pass(length);
                }
            }
        } catch (IOException | InterruptedException _) {
            // The rank was killed, which closes its pipes.
        }
        pass(length);
    }

    private boolean moreComes() throws IOException, InterruptedException {
        for (int waited = 0; waited < PATIENCE_MILLIS && from.available() == 0; waited++) {
            Thread.sleep(1);
        }
        return from.available() > 0;
    }

    private void pass(int count) {
        to.write(held, 0, count);
        to.flush();
        length -= count;
        System.arraycopy(held, count, held, 0, length);
    }
}
