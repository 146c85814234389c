package dev.weft.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

/** Prints the script that completes {@code weft}'s words. */
@Command(
        name = "completion",
        description = "Prints a script that completes commands and options in bash and zsh.",
        footer = {"%nExample:", "  source <(weft completion)"})
final class CompletionCommand implements Runnable {
    @Override
    public void run() {
        System.out.print(AutoComplete.bash("weft", Main.commandLine()));
    }
}
