package dev.weft.debug;

import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The threads that call a domain for which the program promised one at a time. Any thread may use it. */
final class Callers {
    private final Findings findings;

    private WeakReference<@Nullable Thread> latest = new WeakReference<>(null);

    /** Who the latest thread is, and where it took the domain over. */
    private String arrival = "";

    /** The threads that are in a post now. */
    private final Set<Thread> posting = new HashSet<>();

    Callers(Findings findings) {
        this.findings = findings;
    }

    /** This thread is in a post from now until it {@linkplain #leave leaves}. */
    synchronized void enter(long endpoint, Options options) {
        see(endpoint, options, CallStack::ofPost);
        posting.add(Thread.currentThread());
    }

    synchronized void leave() {
        posting.remove(Thread.currentThread());
    }

    /** @param call gives null if this thread is not there for a call of the program */
    synchronized void see(long endpoint, Options options, Supplier<@Nullable CallStack> call) {
        Thread thread = Thread.currentThread();
        CallStack stack = latest.refersTo(thread) || posting.contains(thread) ? null : call.get();
        if (stack == null) {
            return;
        }
        Thread other = latest.get();
        String before = arrival;
        latest = new WeakReference<>(thread);
        arrival = "\n  thread #" + thread.threadId() + " \"" + CallStack.printable(thread.getName()) + "\"" + stack;
        String both = arrival + before;
        if (!posting.isEmpty() && options.seeks(Mistake.CONCURRENT)) {
            findings.add(
                    Mistake.CONCURRENT,
                    endpoint,
                    stack,
                    () -> "Two threads were in a domain with Threading.DOMAIN at once, which can corrupt its state."
                            + " Let one in at a time, or ask for Threading.SAFE." + both);
        } else if (other != null && other.isAlive() && options.seeks(Mistake.THREAD)) {
            findings.add(
                    Mistake.THREAD,
                    endpoint,
                    stack,
                    () ->
                            "A second thread has called a domain with Threading.DOMAIN. That is legal if a lock or another"
                                    + " hand-over orders the two threads, and FI_DEBUG_IGNORE=thread then leaves this out."
                                    + " If nothing does, ask for Threading.SAFE." + both);
        }
    }
}
