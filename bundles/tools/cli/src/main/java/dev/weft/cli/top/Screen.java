package dev.weft.cli.top;

import static java.util.stream.Collectors.joining;

/** Shows frames in place on a terminal, which it leaves as it found it, or else one after another. */
final class Screen implements AutoCloseable {
    /** The alternate screen, no cursor, and long lines cut instead of wrapped. */
    private static final String ENTER = "\033[?1049h\033[?25l\033[?7l";

    private static final String LEAVE = "\033[?7h\033[?25h\033[?1049l";
    private static final String HOME = "\033[H";
    private static final String CLEAR_LINE = "\033[K";
    private static final String CLEAR_BELOW = "\033[J";

    /** Unlike a line feed it never scrolls, so the top of a long frame stays whatever the terminal's height. */
    private static final String NEXT_LINE = "\033[E";

    private final boolean inPlace;
    private boolean left;
    private boolean first = true;

    Screen(boolean inPlace) {
        this.inPlace = inPlace;
        if (inPlace) {
            Runtime.getRuntime().addShutdownHook(new Thread(this::leave));
            System.out.append(ENTER).flush();
        }
    }

    synchronized void draw(String frame) {
        if (!inPlace) {
            System.out.println((first ? "" : "\n") + frame);
        } else if (!left) {
            String lines =
                    frame.lines().map(line -> CLEAR_LINE + line + NEXT_LINE).collect(joining());
            System.out.append(HOME + lines + CLEAR_BELOW).flush();
        }
        first = false;
    }

    synchronized void leave() {
        if (inPlace && !left) {
            System.out.append(LEAVE).flush();
        }
        left = true;
    }

    @Override
    public void close() {
        leave();
    }
}
