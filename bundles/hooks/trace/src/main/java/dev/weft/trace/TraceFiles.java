package dev.weft.trace;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Locale;

/** Writes a trace in the format that a file's extension names: whole or not at all, and for its owner alone. */
final class TraceFiles {
    private TraceFiles() {}

    static void write(Trace trace, Path named) throws IOException {
        Path file = named.toAbsolutePath();
        Path folder = file.getParent();
        if (folder == null
                || (Files.exists(file, LinkOption.NOFOLLOW_LINKS)
                        && !Files.isRegularFile(file, LinkOption.NOFOLLOW_LINKS))) {
            throw new IOException("cannot write " + file + ": it is a folder, a link or a device");
        } else if (!Files.isDirectory(folder)) {
            throw new IOException("cannot write " + file + ": there is no folder " + folder);
        }
        try {
            Path draft = Files.createTempFile(folder, ".weft-trace", ".part");
            try {
                writeAs(String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT), trace, draft);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new IOException("cannot write " + file + ": " + reasonOf(e), e);
        }
    }

    /** The JDK's own message names the draft, and for the commonest causes says nothing more. */
    private static String reasonOf(IOException failure) {
        return switch (failure) {
            case AccessDeniedException _ -> "permission denied";
            case NoSuchFileException _ -> "its folder takes no new files";
            case FileSystemException e when e.getReason() != null -> e.getReason();
            default -> String.valueOf(failure.getMessage());
        };
    }

    private static void writeAs(String name, Trace trace, Path draft) throws IOException {
        if (name.endsWith(".jfr")) {
            JfrFile.write(trace, draft);
            return;
        }
        try (Writer out =
                new BufferedWriter(new OutputStreamWriter(Files.newOutputStream(draft), StandardCharsets.UTF_8))) {
            if (name.endsWith(".txt") || name.endsWith(".log")) {
                TextFile.write(trace, out);
            } else {
                new ChromeFile(trace, out).write();
            }
        }
    }
}
