package dev.weft.console.guard;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.ServletRequest;
import jakarta.servlet.ServletResponse;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import org.apache.felix.webconsole.spi.SecurityProvider;
import org.jspecify.annotations.Nullable;
import org.osgi.service.servlet.whiteboard.Preprocessor;

/**
 * Stands before every request to the server, and in place of the Web Console's own login. It uses basic authentication
 * because a browser would send a cookie to every port of this host, other users' too.
 */
final class Guard implements Preprocessor, SecurityProvider {
    private static final String SCHEME = "Basic ";

    private final byte[] digest;

    /** @param digest the SHA-256 of {@code USER:PASSWORD} */
    Guard(byte[] digest) {
        this.digest = digest.clone();
    }

    @Override
    public void doFilter(ServletRequest request, ServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        if (admits((HttpServletRequest) request, (HttpServletResponse) response)) {
            chain.doFilter(request, response);
        }
    }

    /** The Web Console serves nothing without this, so it is closed even while the filter is not yet or no longer there. */
    @Override
    public @Nullable Object authenticate(HttpServletRequest request, HttpServletResponse response) {
        try {
            return admits(request, response) ? "weft" : null;
        } catch (IOException _) {
            return null;
        }
    }

    @Override
    public boolean authorize(Object user, String role) {
        return true;
    }

    @Override
    public void logout(HttpServletRequest request, HttpServletResponse response) {}

    private boolean admits(HttpServletRequest request, HttpServletResponse response) throws IOException {
        response.setHeader("X-Frame-Options", "DENY");
        response.setHeader("X-Content-Type-Options", "nosniff");
        response.setHeader("Cross-Origin-Opener-Policy", "same-origin");
        if (!Origins.namesLoopback(request)) {
            return refuse(response, HttpServletResponse.SC_FORBIDDEN, "Call this server 127.0.0.1 or localhost.");
        }
        if (Origins.isCrossSite(request)) {
            return refuse(response, HttpServletResponse.SC_FORBIDDEN, Origins.REFUSAL);
        }
        if (!hasPassword(request.getHeader("Authorization"))) {
            response.setHeader("WWW-Authenticate", "Basic realm=\"Weft\"");
            return refuse(
                    response,
                    HttpServletResponse.SC_UNAUTHORIZED,
                    "Give the user and password that weft console printed.");
        }
        return true;
    }

    private boolean hasPassword(@Nullable String authorization) {
        if (authorization == null || !authorization.regionMatches(true, 0, SCHEME, 0, SCHEME.length())) {
            return false;
        }
        try {
            byte[] given = Base64.getDecoder()
                    .decode(authorization.substring(SCHEME.length()).strip());
            return MessageDigest.isEqual(
                    digest, MessageDigest.getInstance("SHA-256").digest(given));
        } catch (IllegalArgumentException _) {
            return false;
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }

    private static boolean refuse(HttpServletResponse response, int status, String reason) throws IOException {
        response.setStatus(status);
        response.setContentType("text/plain;charset=utf-8");
        response.getOutputStream().write((reason + "\n").getBytes(StandardCharsets.UTF_8));
        response.flushBuffer();
        return false;
    }
}
