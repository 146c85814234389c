package dev.weft.cli.pingpong;

/** What one side plays. The protocol negotiates none of it. */
record Game(boolean client, boolean tagged, Sizes sizes, int iterations, boolean check) {
    static final String SAME_OPTIONS = "do both sides have the same -p, -e, -m, -I and -S?";
}
