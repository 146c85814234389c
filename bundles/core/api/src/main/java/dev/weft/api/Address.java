package dev.weft.api;

/**
 * The name of an endpoint, as text that can travel any way you like: {@code fi_sockaddr_in://127.0.0.1:4711}.
 *
 * @param text the name; spaces around it are dropped
 */
public record Address(String text) {
    public Address {
        text = text.strip();
    }

    @Override
    public String toString() {
        return text;
    }
}
