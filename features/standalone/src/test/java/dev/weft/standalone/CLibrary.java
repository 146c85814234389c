package dev.weft.standalone;

import java.io.IOException;
import java.util.List;
import java.util.Map;

/** A build of C libfabric that the tests run against. */
enum CLibrary {
    /** Debian's, which is 1.17. */
    SYSTEM,
    /** The one in {@code WEFT_LIBFABRIC_LIB}, which is 2.6. */
    CURRENT;

    private static Boolean systemIsOld;

    /** Makes the program load this library, and keeps it to loopback. */
    ProcessBuilder load(ProcessBuilder command) {
        String folder = this == SYSTEM ? "" : System.getenv("WEFT_LIBFABRIC_LIB");
        Platform.require(folder != null, "libfabric 2.6 in WEFT_LIBFABRIC_LIB");
        command.environment()
                .putAll(Map.of(
                        "LD_LIBRARY_PATH", folder, "FI_TCP_IFACE", "lo", "FI_NET_IFACE", "lo", "FI_UDP_IFACE", "lo"));
        command.environment()
                .put("IPATH_NO_BACKTRACE", "1"); // or a library beneath Debian's leaves a file on each crash
        return command;
    }

    /** Before 1.18, the protocol of tcp's reliable datagrams was the net provider's. */
    String nameOf(String provider, boolean reliableDatagrams) throws InterruptedException {
        return provider.equals("tcp") && reliableDatagrams && isOld() ? "net" : provider;
    }

    boolean isOld() throws InterruptedException {
        if (systemIsOld == null) {
            systemIsOld = output("fi_info", "--version").stream()
                    .anyMatch(line -> line.matches("libfabric: 1\\.(\\d|1[0-7])\\..*"));
        }
        return this == SYSTEM && systemIsOld;
    }

    /** What a tool prints, or nothing if there is no such tool. */
    static List<String> output(String... command) throws InterruptedException {
        try {
            return Command.run(new ProcessBuilder(command)).lines();
        } catch (IOException _) {
            return List.of();
        }
    }
}
