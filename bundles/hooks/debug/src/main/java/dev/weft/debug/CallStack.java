package dev.weft.debug;

import static java.util.Objects.requireNonNullElse;

import dev.weft.api.CompletionQueue;
import dev.weft.api.Counter;
import dev.weft.api.EventQueue;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where the program called Weft. Its frames keep their classes alive, so a finding keeps only their text. */
record CallStack(List<StackWalker.StackFrame> frames) {
    private static final int DEEPEST = 16;
    private static final StackWalker WALKER = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE);

    /** What lies between a post and a tap. */
    private static final Set<String> WEFT = Set.of("dev.weft.debug", "dev.weft.engine.domain", "dev.weft.api");

    private static final List<Class<?>> POLLED = List.of(CompletionQueue.class, Counter.class, EventQueue.class);

    /** Of the post or cancellation that this thread is in. */
    static CallStack ofPost() {
        return WALKER.walk(CallStack::ofProgram);
    }

    /** Of the poll that this thread is in. Null if it is a thread of Weft's, or is closing something, as any thread may. */
    static @Nullable CallStack ofPoll() {
        CallStack stack = WALKER.walk(frames -> ofProgram(frames.dropWhile(frame -> !isPoll(frame))));
        return stack.frames.isEmpty() ? null : stack;
    }

    /** The line that made the call. */
    String site() {
        return frames.isEmpty() ? "an unknown place" : text(frames.getFirst());
    }

    /** One line for each frame, each after a line break. */
    @Override
    public String toString() {
        return frames.stream().map(frame -> "\n    at " + text(frame)).collect(Collectors.joining());
    }

    /** The names of threads and classes must not steer a terminal. */
    static String printable(String name) {
        return name.codePoints()
                .map(point ->
                        Character.isISOControl(point) || Character.getType(point) == Character.FORMAT ? '?' : point)
                .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
                .toString();
    }

    private static CallStack ofProgram(Stream<StackWalker.StackFrame> frames) {
        return new CallStack(frames.dropWhile(
                        frame -> WEFT.contains(frame.getDeclaringClass().getPackageName()))
                .limit(DEEPEST)
                .toList());
    }

    private static boolean isPoll(StackWalker.StackFrame frame) {
        return POLLED.stream().anyMatch(type -> type.isAssignableFrom(frame.getDeclaringClass()));
    }

    private static String text(StackWalker.StackFrame frame) {
        String file = requireNonNullElse(frame.getFileName(), "Unknown Source");
        int line = frame.getLineNumber();
        // Without line numbers, the place in the method still tells two calls apart.
        String place = line >= 0 ? ":" + line : ", bytecode " + frame.getByteCodeIndex();
        return printable(frame.getClassName() + "." + frame.getMethodName() + "(" + file + place + ")");
    }
}
