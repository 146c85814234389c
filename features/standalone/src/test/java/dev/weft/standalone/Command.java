package dev.weft.standalone;

import java.io.IOException;

/** {@code ./weft}, as a user runs it. */
final class Command {
    private Command() {}

    /** Words are separated by single spaces, and those in front such as {@code FI_PROVIDER=tcp} set variables. */
    static ProcessBuilder of(String line) {
        return of(Platform.ROOT.resolve("weft").toString(), line);
    }

    static ProcessBuilder of(String program, String line) {
        ProcessBuilder command = new ProcessBuilder(program);
        for (String word : line.strip().split(" +", -1)) {
            if (command.command().size() == 1 && word.matches("[A-Z_]+=.*")) {
                command.environment().put(word.substring(0, word.indexOf('=')), word.substring(word.indexOf('=') + 1));
            } else if (!word.isEmpty()) {
                command.command().add(word);
            }
        }
        return command;
    }

    static Child.Exit run(String line) throws IOException, InterruptedException {
        return run(of(line));
    }

    static Child.Exit run(ProcessBuilder command) throws IOException, InterruptedException {
        try (Child child = new Child(command)) {
            return child.finish();
        }
    }
}
