package dev.weft.cli.doctor;

import java.util.Locale;

/** What one check found. The remedy is empty where all is well. */
record Finding(Level level, String subject, String state, String remedy) {
    enum Level {
        OK,
        /** Something optional is missing. */
        NOTE,
        /** Weft is slower or fails because of it. */
        MEND
    }

    static Finding ok(String subject, String state) {
        return new Finding(Level.OK, subject, state, "");
    }

    static Finding note(String subject, String state, String remedy) {
        return new Finding(Level.NOTE, subject, state, remedy);
    }

    static Finding fault(String subject, String state, String remedy) {
        return new Finding(Level.MEND, subject, state, remedy);
    }

    String text() {
        return "%-5s %-19s %s"
                        .formatted(level.name().toLowerCase(Locale.ROOT), subject, state.replaceAll("\\p{Cntrl}+", " "))
                + (remedy.isEmpty() ? "" : "\n" + " ".repeat(26) + remedy);
    }
}
