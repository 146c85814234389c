package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.EndpointType;
import dev.weft.api.Flags;
import dev.weft.api.Registry;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardProtocolFamily;
import java.nio.ByteBuffer;
import java.nio.channels.DatagramChannel;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** udp on a slow link and among many strangers, in a process with a small heap and a network namespace of its own. */
@Timeout(60)
class UdpPressureIT {
    private static final String SLOW_LOOPBACK =
            "ip link set lo up && tc qdisc add dev lo root tbf rate 100mbit burst 100kb limit 50mb && echo ready";

    @Test
    void sendsWaitForAFullSocketAndStrangersKeepToAQuarterOfTheHeap() throws Exception {
        ProcessBuilder command = Child.java(UdpPressureIT.class, List.of("-Xmx48m"));
        command.command()
                .addAll(
                        0,
                        List.of(
                                "sh",
                                "-c",
                                "exec unshare --map-root-user --net sh -c '" + SLOW_LOOPBACK
                                        + " && exec \"$@\"' - \"$@\"",
                                "-"));
        try (Child child = new Child(command)) {
            assumeTrue(child.readLine().equals("ready"), "this test needs a network namespace and tc");
            assertThat(child.finish()).isEqualTo(new Child.Exit(List.of(), 0));
        }
    }

    /** The frameworks' threads would keep the process alive. */
    public static void main(String[] args) {
        try (Warnings _ = new Warnings()) {
            press();
        } catch (Exception | AssertionError e) {
            System.out.println(e);
        }
        System.exit(0);
    }

    private static void press() throws Exception {
        for (Registry registry : List.of(Platform.registry(), Platform.registryWithoutFragments())) {
            try (Lab lab = lab(registry)) {
                fillSocket(lab);
            }
        }
        try (Lab lab = lab(Platform.registry())) {
            hearStrangers(lab.node());
        }
    }

    private static Lab lab(Registry registry) {
        return new Lab(registry, () -> Platform.fastest("udp").endpointType(EndpointType.DATAGRAM));
    }

    /** The sender only sleeps, so it depends on being woken when the socket has room. */
    private static void fillSocket(Lab lab) throws InterruptedException {
        Node sender = lab.node();
        Node receiver = lab.automaticNode();
        List<byte[]> messages =
                Stream.generate(() -> lab.bytes(1400)).limit(1000).toList();
        List<byte[]> buffers =
                messages.stream().map(_ -> receiver.receiveUntagged(1400, 0)).toList();
        for (int i = 0; i < messages.size(); i++) {
            sender.sendUntagged(messages.get(i), receiver, i % 10 == 9 ? Flags.NONE : Flags.MORE, i);
        }
        for (int i = 0; i < messages.size(); i++) {
            assertThat(sender.await().succeeded().context()).isEqualTo(i);
        }
        for (int i = 0; i < messages.size(); i++) {
            receiver.await().succeeded();
            assertThat(buffers.get(i)).isEqualTo(messages.get(i));
        }
    }

    private static void hearStrangers(Node node) throws IOException {
        long before = usedHeap();
        for (int i = 0; i < 25_000; i++) {
            try (DatagramChannel stranger = DatagramChannel.open(StandardProtocolFamily.INET)) {
                InetAddress host = InetAddress.getByAddress(new byte[] {127, 1, (byte) (i >> 7), (byte) (i & 127)});
                stranger.bind(new InetSocketAddress(host, 0)).send(ByteBuffer.allocate(0), UdpIT.socketOf(node));
            }
            node.poll();
        }
        assertThat(usedHeap() - before).isBetween(4L << 20, 16L << 20); // with the sources that are remembered
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }
}
