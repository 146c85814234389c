package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** A running {@code weft console}, and what it printed. */
final class Console implements AutoCloseable {
    final Child process;
    final URI page;
    final String user;
    final String password;

    /** It looks for processes in this folder, so it sees only the test's own. */
    Console(ProcessBuilder command, Path sockets) throws IOException {
        command.environment().put("FI_CONTROL_DIRECTORY", sockets.toString());
        command.environment().merge("WEFT_JAVA_OPTS", " -XX:TieredStopAtLevel=1", String::concat);
        process = new Child(command);
        try {
            page = URI.create(printed("URL"));
            user = printed("User");
            password = printed("Password");
        } catch (IOException | RuntimeException | AssertionError e) {
            process.close();
            throw e;
        }
    }

    /** The page's address with the login in it, which a browser then keeps as if it had been typed. */
    String login() {
        return page.toString().replace("://", "://" + user + ":" + password + "@");
    }

    private String printed(String label) throws IOException {
        String line = process.readLine();
        assertThat(line).startsWith(label + ":");
        return line.substring(label.length() + 1).strip();
    }

    @Override
    public void close() {
        process.handle().destroy();
        process.handle().onExit().completeOnTimeout(null, 10, TimeUnit.SECONDS).join();
        process.close();
    }
}
