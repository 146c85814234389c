package dev.weft.cli;

import java.io.Console;

/** Whether a person is at the other end. */
public final class Terminal {
    private Terminal() {}

    /** Both input and output are a terminal. */
    @SuppressWarnings("SystemConsoleNull") // Java 25 has a console only then, unless a property asks for JLine's
    public static boolean isPresent() {
        Console console = System.console();
        return console != null && console.isTerminal();
    }
}
