package dev.weft.console.guard;

import jakarta.servlet.http.HttpServletRequest;
import java.util.regex.Pattern;

/** Tells the user's own requests from those that another site has the browser make, with the password that it keeps. */
public final class Origins {
    public static final String REFUSAL = "Requests from other sites are refused. Type the address into the browser.";

    /** With any port, so that a tunnel may end on another one. */
    private static final Pattern LOOPBACK =
            Pattern.compile("(127\\.0\\.0\\.1|localhost|\\[::1])(:\\d{1,5})?", Pattern.CASE_INSENSITIVE);

    private Origins() {}

    /** Another port of this host is another site, since any user can listen there. */
    public static boolean isCrossSite(HttpServletRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        if (site != null) {
            return !site.equals("same-origin") && !site.equals("none");
        }
        String own = request.getScheme() + "://" + request.getHeader("Host");
        String origin = request.getHeader("Origin");
        String referrer = request.getHeader("Referer");
        return (origin != null && !origin.equalsIgnoreCase(own))
                || (referrer != null && !referrer.startsWith(own + "/"));
    }

    /** A site that points its own name at 127.0.0.1 is the same origin to the browser; only this header shows it. */
    static boolean namesLoopback(HttpServletRequest request) {
        String host = request.getHeader("Host");
        return host != null && LOOPBACK.matcher(host).matches();
    }
}
