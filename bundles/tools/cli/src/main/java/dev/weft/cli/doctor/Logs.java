package dev.weft.cli.doctor;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;

/** Gathers what Weft logs, which is where it says that it had to take a slower way. */
final class Logs extends Handler implements AutoCloseable {
    private final Logger logger = Logger.getLogger("dev.weft");
    private final List<String> messages = new CopyOnWriteArrayList<>();

    Logs() {
        for (String setting : List.of("logLevel", "logProv", "logSubsys")) {
            System.setProperty("weft." + setting, "");
        }
        logger.setLevel(Level.FINE);
        logger.setUseParentHandlers(false);
        logger.addHandler(this);
    }

    List<String> all() {
        return List.copyOf(messages);
    }

    /** Takes in what another process has logged. */
    void add(List<String> others) {
        messages.addAll(others);
    }

    Optional<String> containing(String text) {
        return messages.stream().filter(message -> message.contains(text)).findFirst();
    }

    @Override
    public void publish(LogRecord entry) {
        messages.add(new SimpleFormatter().formatMessage(entry));
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
        logger.removeHandler(this);
    }
}
