package dev.weft.cli.pingpong;

import static java.util.Objects.requireNonNull;

import dev.weft.api.AddressFormat;
import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.UnknownHostException;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** The options of {@code fi_pingpong}, with its defaults. */
@Command(
        name = "pingpong",
        description = "Plays either side of libfabric's fi_pingpong. Give both sides the same -p, -e, -m, -I and -S.",
        sortOptions = false,
        sortSynopsis = false,
        abbreviateSynopsis = true,
        footer = {
            "%nExamples:",
            "  weft pingpong -p tcp -e rdm -c               the server, on loopback",
            "  weft pingpong -p tcp -e rdm -c 127.0.0.1     its client",
            "  weft pingpong -p tcp -e rdm -s 10.0.0.1      a server for other hosts"
        })
public final class PingpongCommand implements Callable<Integer> {
    private static final int CONTROL_PORT = 47592;

    @Parameters(
            arity = "0..1",
            paramLabel = "SERVER",
            description = "The host to connect to. Without it, be the server.")
    @Nullable
    String server;

    @Option(names = "-p", paramLabel = "PROVIDER", description = "Such as tcp, shm or 'udp;ofi_rxd'.")
    @Nullable
    String provider;

    @Option(names = "-e", paramLabel = "TYPE", description = "The endpoint type: msg, rdm or dgram (default).")
    String type = "dgram";

    @Option(names = "-m", paramLabel = "MODE", description = "msg (default) or tagged.")
    String mode = "msg";

    @Option(names = "-I", paramLabel = "COUNT", description = "Round trips for each size. Default: 10.")
    int iterations = 10;

    @Option(names = "-S", paramLabel = "BYTES", description = "One size, or 'all'. Default: six from 64 B to 1 MiB.")
    @Nullable
    String size;

    @Option(names = "-c", description = "Check every byte that arrives.")
    boolean check;

    @Option(names = "-s", paramLabel = "HOST", description = "The address to listen on. Default: loopback.")
    @Nullable
    String source;

    @Option(names = "-d", paramLabel = "DOMAIN", description = "The interface to listen on, such as eth0.")
    @Nullable
    String domain;

    @Option(names = "-f", paramLabel = "FABRIC", description = "The network to listen on, such as 10.0.0.0/8.")
    @Nullable
    String fabric;

    @Option(names = "-B", paramLabel = "PORT", description = "This side's control port. The server's default: 47592.")
    int localPort;

    @Option(names = "-P", paramLabel = "PORT", description = "The server's control port, for a client. Default: 47592.")
    int serverPort;

    @Option(names = "-6", description = "Use IPv6.")
    boolean ipv6;

    @Option(names = "-v", description = "Report each step on standard error.")
    boolean verbose;

    @Spec
    @Nullable
    CommandSpec spec;

    @Override
    public Integer call() throws IOException, InterruptedException {
        require(iterations >= 0, "-I must be at least 0, not " + iterations);
        require(localPort >= 0 && localPort <= 0xFFFF, "-B must be a port up to 65535, not " + localPort);
        require(serverPort >= 0 && serverPort <= 0xFFFF, "-P must be a port up to 65535, not " + serverPort);
        Game game = new Game(server != null, tagged(), sizes(), iterations, check);
        Hints.Builder hints = hints(game);
        InetAddress remote = server == null ? null : resolve(server);
        InetAddress local = source == null ? null : resolve(source);
        if (local != null) {
            hints.localHost(local.getHostAddress());
        } else if (remote == null && domain == null && fabric == null) {
            hints.localHost(loopback().getHostAddress());
        } else if (remote == null && ipv6) {
            hints.attributes(asked -> asked.addressFormat(AddressFormat.IPV6));
        }
        try (Weft weft = Weft.start()) {
            // Hints that nothing meets are reported before anyone is kept waiting.
            Offer offer = weft.registry().offers(hints.build()).getFirst();
            try (Control control = remote == null ? serve(offer, local) : join(remote, local);
                    Session session = remote == null
                            ? Session.serve(weft.registry(), offer, control)
                            : Session.join(weft.registry(), hints, control)) {
                report("playing over " + session);
                new Rally(game, session, control).play(new Table(System.out));
            }
        }
        return 0;
    }

    private Control serve(Offer offer, @Nullable InetAddress local) throws IOException {
        InetAddress host = local != null
                ? local
                : Optional.ofNullable(offer.localAddress())
                        .flatMap(Names::socketOf)
                        .map(InetSocketAddress::getAddress)
                        .orElse(loopback());
        InetSocketAddress address = new InetSocketAddress(host, localPort == 0 ? CONTROL_PORT : localPort);
        report("waiting for a client on " + Names.spell(address));
        return Control.accept(address);
    }

    private Control join(InetAddress remote, @Nullable InetAddress local) throws IOException {
        InetSocketAddress address = new InetSocketAddress(remote, serverPort == 0 ? CONTROL_PORT : serverPort);
        report("connecting to " + Names.spell(address));
        return Control.connect(new InetSocketAddress(local, localPort), address);
    }

    private Hints.Builder hints(Game game) {
        return Hints.builder()
                .provider(provider)
                .fabric(fabric)
                .domain(domain)
                .endpointType(endpointType())
                .capabilities(game.tagged() ? Capability.TAGGED : Capability.MESSAGE)
                .atLeast(Limit.MESSAGE_SIZE, game.sizes().needed())
                .threading(Threading.DOMAIN)
                .progress(Progress.MANUAL);
    }

    private EndpointType endpointType() {
        return switch (type.toLowerCase(Locale.ROOT)) {
            case "msg" -> EndpointType.CONNECTED;
            case "rdm" -> EndpointType.RELIABLE_DATAGRAM;
            case "dgram" -> EndpointType.DATAGRAM;
            default -> throw misuse("-e must be msg, rdm or dgram, not '" + type + "'");
        };
    }

    private boolean tagged() {
        boolean tagged = mode.equalsIgnoreCase("tagged");
        require(tagged || mode.equalsIgnoreCase("msg"), "-m must be msg or tagged, not '" + mode + "'");
        return tagged;
    }

    private Sizes sizes() {
        if (size == null) {
            return Sizes.USUAL;
        }
        if (size.equalsIgnoreCase("all")) {
            return Sizes.ALL;
        }
        require(
                size.matches("\\d{1,10}") && Long.parseLong(size) <= Integer.MAX_VALUE,
                "-S must be 'all' or a number of bytes up to " + Integer.MAX_VALUE + ", not '" + size + "'");
        return new Sizes(List.of(Integer.parseInt(size)));
    }

    /** A name with addresses of both kinds means the kind that C would take. */
    private InetAddress resolve(String host) {
        try {
            List<InetAddress> all = List.of(InetAddress.getAllByName(host));
            return all.stream()
                    .filter(each -> (each instanceof Inet6Address) == ipv6)
                    .findFirst()
                    .orElseThrow(
                            () -> misuse("'" + host + "' has no " + (ipv6 ? "IPv6 address" : "IPv4 address; give -6")));
        } catch (UnknownHostException _) {
            throw misuse("the host '" + host + "' is unknown");
        }
    }

    private InetAddress loopback() {
        return InetAddress.ofLiteral(ipv6 ? "::1" : "127.0.0.1");
    }

    private void report(String step) {
        if (verbose) {
            System.err.println("weft: " + step);
        }
    }

    private void require(boolean holds, String complaint) {
        if (!holds) {
            throw misuse(complaint);
        }
    }

    private ParameterException misuse(String complaint) {
        return new ParameterException(requireNonNull(spec).commandLine(), complaint);
    }
}
