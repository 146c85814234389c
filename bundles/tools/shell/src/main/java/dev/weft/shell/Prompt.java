package dev.weft.shell;

import static java.util.Objects.requireNonNullElse;

import dev.weft.control.Commands;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.spi.ToolProvider;
import org.apache.felix.gogo.runtime.EOFError;
import org.apache.felix.gogo.runtime.Parser;
import org.apache.felix.gogo.runtime.SyntaxError;
import org.apache.felix.service.command.CommandProcessor;
import org.apache.felix.service.command.CommandSession;
import org.apache.felix.service.command.Converter;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/**
 * Gives Gogo the lines of standard input. Gogo's own console would put prompts into piped output, and has no exit
 * status. Here that is 1 if a piped command failed.
 */
@Component
public final class Prompt implements ToolProvider {
    private static final String WELCOME =
            "Gogo, in a Weft of its own. 'ctl' reaches other processes, 'help' lists every"
                    + " command, and 'exit' ends.\n\n" + Commands.USAGE;

    private final CommandProcessor gogo;

    @Activate
    public Prompt(@Reference CommandProcessor gogo) {
        this.gogo = gogo;
    }

    @Override
    public String name() {
        return "weft-shell";
    }

    /** With {@code --interactive}, it greets and prompts. */
    @Override
    public int run(PrintWriter out, PrintWriter err, String... arguments) {
        boolean interactive = List.of(arguments).contains("--interactive");
        BufferedReader input = new BufferedReader(
                new InputStreamReader(System.in, Charset.forName(System.getProperty("stdin.encoding"))));
        // Commands get no input, which would be the rest of a piped script. Gogo leads System.out to the session's.
        try (CommandSession session = gogo.createSession(
                InputStream.nullInputStream(),
                new FileOutputStream(FileDescriptor.out),
                new FileOutputStream(FileDescriptor.err))) {
            session.put("SCOPE", "weft:*"); // Felix has install, uninstall and update too
            boolean failed = false;
            String unfinished = "";
            for (String prompt = WELCOME + "\nweft> "; ; prompt = unfinished.isEmpty() ? "weft> " : "> ") {
                out.append(interactive ? prompt : "").flush();
                String line = input.readLine();
                if (line == null || (unfinished.isEmpty() && line.strip().equals("exit"))) {
                    break;
                }
                unfinished += line + "\n";
                if (isWhole(unfinished)) {
                    failed |= !execute(session, unfinished.strip(), out, err);
                    unfinished = "";
                }
            }
            if (!unfinished.isEmpty()) {
                err.println("weft: the input ended inside a quote or a bracket");
                failed = true;
            }
            return failed && !interactive ? 1 : 0;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static boolean isWhole(String text) {
        try {
            new Parser(text).program();
            return true;
        } catch (SyntaxError e) {
            return !(e instanceof EOFError); // running it reports any other mistake
        }
    }

    private static boolean execute(CommandSession session, String line, PrintWriter out, PrintWriter err) {
        try {
            Object result = session.execute(line);
            if (result != null) {
                out.println(session.format(result, Converter.INSPECT));
            }
            return true;
        } catch (Exception e) {
            err.append("weft: " + requireNonNullElse(e.getMessage(), e.toString()) + "\n")
                    .flush();
            return false;
        }
    }
}
