package dev.weft.api;

/**
 * The name of an endpoint, as text that can travel any way you like: {@code fi_sockaddr_in://127.0.0.1:4711}.
 *
 * <p>What follows a {@code #} is a secret that admits whoever has it. Only {@link #text} gives that: it is left out of
 * {@link #toString}, so that it reaches no log, and two addresses that differ only there are equal.
 *
 * @param text the name; spaces around it are dropped
 */
public record Address(String text) {
    private static final char SECRET = '#';

    public Address {
        text = text.strip();
    }

    public Address withoutSecret() {
        return text.indexOf(SECRET) < 0 ? this : new Address(toString());
    }

    /** The secret, or an empty text. */
    public String secret() {
        int mark = text.indexOf(SECRET);
        return mark < 0 ? "" : text.substring(mark + 1);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Address address && toString().equals(address.toString());
    }

    @Override
    public int hashCode() {
        return toString().hashCode();
    }

    @Override
    public String toString() {
        int mark = text.indexOf(SECRET);
        return mark < 0 ? text : text.substring(0, mark);
    }
}
