package dev.weft.engine.system;

import static java.lang.foreign.ValueLayout.ADDRESS;

import dev.weft.spi.Log;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The process's signal handlers at one moment. */
final class SignalHandlers {
    private static final Logger LOG = Log.of(Log.CORE, Log.Subsystem.CORE);
    private static final int LAST_SIGNAL = 64;

    /** More than a {@code struct sigaction}, which starts with the handler. */
    private static final int ACTION_BYTES = 256;

    /** These install handlers of their own at any time, on other threads. */
    private static final List<String> JDK = List.of("/libjvm.so", "/libnio.so", "/libnet.so");

    private final Libc libc;
    private final List<MemorySegment> saved = new ArrayList<>();

    SignalHandlers(Libc libc) {
        this.libc = libc;
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
            saved.add(actionOf(signal));
        }
    }

    /** Puts back each that a library has replaced since. */
    void restore() {
        for (int signal = 1; signal <= LAST_SIGNAL; signal++) {
            MemorySegment before = saved.get(signal - 1);
            MemorySegment handler = actionOf(signal).get(ADDRESS, 0);
            if (handler.address() != before.get(ADDRESS, 0).address()) {
                String owner = libc.fileAt(handler);
                if (JDK.stream().noneMatch(owner::endsWith) && libc.signalAction(signal, before, MemorySegment.NULL)) {
                    LOG.log(Level.DEBUG, "took signal {0} back from {1}", signal, owner);
                }
            }
        }
    }

    private MemorySegment actionOf(int signal) {
        MemorySegment action = Arena.ofAuto().allocate(ACTION_BYTES, Long.BYTES);
        libc.signalAction(signal, MemorySegment.NULL, action);
        return action;
    }
}
