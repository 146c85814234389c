package dev.weft.console;

import static java.util.Objects.requireNonNull;

import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import dev.weft.api.Monitor;
import dev.weft.console.guard.Origins;
import dev.weft.control.Answer;
import dev.weft.control.Commands;
import dev.weft.control.ControlClient;
import jakarta.servlet.Servlet;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.felix.webconsole.servlet.AbstractServlet;
import org.apache.felix.webconsole.servlet.ServletConstants;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;

/**
 * The Web Console plugin: it serves the page's files, and passes the page's commands on. The page stands outside Felix's
 * frame, whose inline scripts would rule out the policy below.
 */
@Component(
        service = Servlet.class,
        property = {ServletConstants.PLUGIN_LABEL + "=weft", ServletConstants.PLUGIN_TITLE + "=Weft"})
@SuppressWarnings("serial") // no Web Console stores a plugin
public final class Page extends AbstractServlet {
    /** The browser runs only these files, and refuses to make markup of any string. */
    private static final String POLICY = "default-src 'self'; base-uri 'none'; form-action 'none'; "
            + "frame-ancestors 'none'; require-trusted-types-for 'script'";

    private static final Pattern FILE = Pattern.compile("/weft/res/([a-z]+\\.(css|js|svg))");
    private static final Map<String, String> TYPES =
            Map.of("css", "text/css", "js", "text/javascript", "svg", "image/svg+xml");
    private static final String JSON = "application/json";
    private static final int LONGEST_REQUEST = 1 << 16;
    private static final Gson GSON = new Gson().newBuilder().serializeNulls().create();

    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable Commands commands;

    /** There is none in the framework of {@code weft console}, which has no fabric to show. */
    @Reference(cardinality = ReferenceCardinality.OPTIONAL)
    volatile @Nullable Monitor monitor;

    private final ControlClient client = new ControlClient();

    record Call(@Nullable String process, @Nullable List<String> words) {}

    /** Somebody else's Web Console has no guard before it, and checks no origins itself. */
    @Override
    protected void service(HttpServletRequest request, HttpServletResponse response)
            throws ServletException, IOException {
        response.setHeader("Content-Security-Policy", POLICY);
        response.setHeader("Cache-Control", "no-store");
        response.setHeader("X-Content-Type-Options", "nosniff");
        if (Origins.isCrossSite(request)) {
            reply(response, HttpServletResponse.SC_FORBIDDEN, Answer.failed(Origins.REFUSAL));
        } else {
            super.service(request, response);
        }
    }

    @Override
    protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
        String path = request.getPathInfo();
        Matcher file = FILE.matcher(path);
        if (path.equals("/weft")) {
            serve(response, "page.html", "text/html");
        } else if (path.equals("/weft/")) {
            response.sendRedirect("../weft");
        } else if (path.equals("/weft/processes")) {
            reply(response, HttpServletResponse.SC_OK, processes().list());
        } else if (file.matches()) {
            serve(response, file.group(1), requireNonNull(TYPES.get(file.group(2))));
        } else {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
        }
    }

    /** It takes only JSON, which no form on another site can send, whatever the browser. */
    @Override
    protected void doPost(HttpServletRequest request, HttpServletResponse response) throws IOException {
        if (!request.getPathInfo().equals("/weft/run")) {
            response.sendError(HttpServletResponse.SC_NOT_FOUND);
        } else if (!String.valueOf(request.getContentType()).startsWith(JSON)) {
            reply(response, HttpServletResponse.SC_UNSUPPORTED_MEDIA_TYPE, Answer.misused("a command must be " + JSON));
        } else if (read(request) instanceof Call(String process, List<String> words)
                && process != null
                && words != null
                && !words.contains(null)) {
            reply(response, HttpServletResponse.SC_OK, processes().run(process, words));
        } else {
            reply(
                    response,
                    HttpServletResponse.SC_BAD_REQUEST,
                    Answer.misused("a command is {\"process\": \"4711\", \"words\": [\"status\"]}, in at most "
                            + LONGEST_REQUEST + " bytes"));
        }
    }

    private Processes processes() {
        return new Processes(client, monitor == null ? null : commands);
    }

    private static @Nullable Call read(HttpServletRequest request) throws IOException {
        try {
            byte[] body = request.getInputStream().readNBytes(LONGEST_REQUEST);
            return GSON.fromJson(new String(body, StandardCharsets.UTF_8), Call.class);
        } catch (JsonParseException _) {
            return null;
        }
    }

    private static void serve(HttpServletResponse response, String name, String type) throws IOException {
        try (InputStream file = Page.class.getResourceAsStream("/res/" + name)) {
            if (file == null) {
                response.sendError(HttpServletResponse.SC_NOT_FOUND);
            } else {
                send(response, type, file.readAllBytes());
            }
        }
    }

    private static void reply(HttpServletResponse response, int status, Answer answer) throws IOException {
        Object body =
                Map.of("done", answer.isDone(), "text", answer.text(), "data", JsonParser.parseString(answer.json()));
        response.setStatus(status);
        send(response, JSON, GSON.toJson(body).getBytes(StandardCharsets.UTF_8));
    }

    /** As bytes: the Web Console would fill in any <code>${name}</code> that went through its writer. */
    private static void send(HttpServletResponse response, String type, byte[] body) throws IOException {
        response.setContentType(type + ";charset=utf-8");
        response.getOutputStream().write(body);
    }
}
