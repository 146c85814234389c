package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.Address;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.PeerPath;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Two hosts, as network namespaces, with two cables between them. The one in use is cut without a word. */
@Timeout(120)
class LinkCablesIT {
    /** It runs in the left namespace. Each side prints its address and key, and then its path whenever that changes. */
    private static final String SET_UP = """
            ip link set lo up && ip link add left0 type veth peer name right0 && ip link add left1 type veth peer name right1 \
            && nft add table inet cut && nft 'add chain inet cut in { type filter hook input priority 0; }' \
            && nft 'add chain inet cut out { type filter hook output priority 0; }' && echo ready && exec cat""";

    @Test
    void trafficTakesTheOtherCableAndComesBack(@TempDir Path folder) throws Exception {
        try (Child left =
                new Child(new ProcessBuilder("sh", "-c", "exec unshare --map-root-user --net sh -c \"$0\"", SET_UP))) {
            assumeTrue(left.readLine().equals("ready"), "this test needs network namespaces, veth and nftables");
            try (Child right = new Child(in(
                    left,
                    new ProcessBuilder(
                            "unshare", "--net", "sh", "-c", "ip link set lo up && echo ready && exec cat")))) {
                right.readLine();
                for (int cable = 0; cable < 2; cable++) {
                    run(
                            left,
                            "ip link set right%d netns %d"
                                    .formatted(cable, right.handle().pid()));
                    run(left, "ip address add 10.77.%d.1/24 dev left%1$d && ip link set left%1$d up".formatted(cable));
                    run(
                            right,
                            "ip address add 10.77.%d.2/24 dev right%1$d && ip link set right%1$d up".formatted(cable));
                }
                try (Child one = trader(left, folder.resolve("left"));
                        Child other = trader(right, folder.resolve("right"))) {
                    one.writeLine(other.readLine());
                    other.writeLine(one.readLine());
                    awaitPath(one, "tcp on left0");
                    awaitPath(other, "tcp on right0");

                    run(
                            left,
                            "nft add rule inet cut in iifname left0 drop && nft add rule inet cut out oifname left0 drop");
                    assertThat(List.of(awaitPath(one, "tcp on left1"), awaitPath(other, "tcp on right1")))
                            .anyMatch(line -> line.contains("it is silent"));

                    run(left, "nft flush chain inet cut in && nft flush chain inet cut out");
                    awaitPath(one, "tcp on left0");
                    awaitPath(other, "tcp on right0");
                }
            }
        }
    }

    /** Reports a path once verified traffic has crossed it. */
    public static void main(String[] arguments) throws IOException {
        Offer offer = Platform.registry()
                .offers(Hints.builder().provider("ofi_link").build())
                .getFirst();
        Trader trader = new Trader(Platform.registry().openFabric(offer).openDomain(offer));
        System.out.println(trader.endpoint.address().text() + " " + trader.region.key());
        String[] other = IO.readln().split(" ", -1);
        trader.meet(new Address(other[0]), Long.parseLong(other[1]));
        for (int reported = 0; ; ) {
            List<PeerPath> earlier = List.copyOf(trader.paths());
            for (long goal = trader.done() + 20; trader.done() < goal; ) {
                trader.step(Long.MAX_VALUE);
            }
            for (; reported < earlier.size(); reported++) {
                System.out.println(earlier.get(reported).name() + ": "
                        + earlier.get(reported).reason());
            }
        }
    }

    private static String awaitPath(Child trader, String name) throws IOException {
        String line;
        do {
            line = trader.readLine();
            assertThat(line).matches("(none|\\S+ on \\w+): .*");
        } while (!line.startsWith(name));
        return line;
    }

    /** Hosts share no memory, so each has a folder of its own. */
    private static Child trader(Child host, Path folder) throws IOException {
        return new Child(in(
                host,
                Child.java(LinkCablesIT.class, List.of("-Dweft.shm.directory=" + Files.createDirectory(folder)))));
    }

    private static void run(Child host, String script) throws IOException, InterruptedException {
        assertThat(Command.run(in(host, new ProcessBuilder("sh", "-c", script))))
                .isEqualTo(new Child.Exit(List.of(), 0));
    }

    private static ProcessBuilder in(Child host, ProcessBuilder command) {
        command.command()
                .addAll(
                        0,
                        List.of(
                                "nsenter",
                                "--target=" + host.handle().pid(),
                                "--user",
                                "--net",
                                "--preserve-credentials"));
        return command;
    }
}
