package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.Explanation;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each parameter does what its help says. */
@Timeout(60)
class ParametersIT {
    private final Instance weft = Instance.basic();

    @AfterEach
    void stop() {
        weft.close();
    }

    @Test
    void endpointsListenWithinThePortRangeUntilItIsFull() throws Exception {
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.ofLiteral("127.0.0.1"))) {
            port = free.getLocalPort();
        }
        try (Lab lab = weft.set("tcp.portLowRange", port)
                .set("tcp.portHighRange", port)
                .lab("tcp")) {
            assertThat(lab.node().endpoint().address().text()).endsWith(":" + port);
            assertThatThrownBy(lab::node)
                    .hasMessageContaining("no port from " + port + " to " + port + " is free")
                    .hasFieldOrPropertyWithValue("code", ErrorCode.ADDRESS_IN_USE);

            weft.set("tcp.portHighRange", 1);
            assertThatThrownBy(lab::node)
                    .hasMessageContaining("tcp.portLowRange in Config Admin must be at most tcp.portHighRange");
        }
    }

    @Test
    void providerWithABadValueDeclinesAndTheOthersAreOffered() throws Exception {
        Explanation found;
        try (Warnings warnings = new Warnings()) {
            found = weft.set("tcp.connectTimeoutSeconds", "soon")
                    .registry
                    .explain(Platform.defaults(null).build());
            assertThat(warnings.all()).singleElement().asString().endsWith("not 'soon'");
        }

        assertThat(found.offers()).extracting(Offer::provider).containsExactly("shm");
        assertThat(found.refusals())
                .map(Object::toString)
                .containsExactly(
                        "tcp: tcp.connectTimeoutSeconds in Config Admin must be a whole number from 1 to 999999999, not 'soon'");
    }

    @Test
    void badFilterIsAnErrorButABadLogLevelOnlyAWarning() throws Exception {
        try (Warnings warnings = new Warnings()) {
            weft.set("logLevel", "loud").set("provider", "shm,tpc");
            assertThat(warnings.next())
                    .contains("logLevel in Config Admin must be warn, trace, info or debug, not 'loud'");
            assertThat(weft.registry.offers(Hints.builder().build())).hasSize(1);
            assertThat(warnings.next()).contains("'tpc'", "did you mean 'tcp'?");
        }
        weft.set("provider", "shm,^tcp");
        assertThatThrownBy(() -> weft.registry.offers(Hints.builder().build()))
                .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID);
    }

    @ParameterizedTest
    @CsvSource({"shm, no", "shm, yes", "tcp, no", "tcp, yes"})
    void removalFromTheAddressVectorDisconnectsOnlyWithCleanup(String provider, String cleanup) throws Exception {
        try (Lab lab = weft.set("avRemoveCleanup", cleanup).lab(provider)) {
            Node sender = lab.node();
            Node receiver = lab.node();
            Traffic.exchange(lab, sender, receiver, 1);
            Traffic.exchange(lab, receiver, sender, 1);
            sender.send(new byte[1 << 20], receiver, 1, 1);
            lab.settle();

            sender.peers().remove(sender.peer(receiver));
            receiver.receive(1 << 20, 1, 2);
            Done sent = lab.next(sender);
            assertThat(sent.peer()).isEqualTo(AddressVector.UNKNOWN);
            assertThat(sent.code()).isEqualTo(cleanup.equals("yes") ? ErrorCode.CANCELLED : null);
            lab.settle();
            receiver.done().clear();
            Traffic.exchange(lab, sender, receiver, 1 << 20);
        }
    }

    @Test
    void addressVectorGrowsPastTheUniverseSize() throws Exception {
        try (Lab lab = weft.set("universeSize", 2).lab("tcp")) {
            AddressVector peers = lab.node().peers();
            assertThat(IntStream.rangeClosed(1, 5).mapToObj(port -> peers.insert(new Address("127.0.0.1:" + port))))
                    .containsExactly(0L, 1L, 2L, 3L, 4L);
        }
    }

    @Test
    void sizesInTheHintsBecomeTheEndpointsOwn() {
        try (Lab lab = weft.lab("shm")) {
            Node node = lab.node(hints -> hints.atLeast(Limit.RECEIVES, 11).atLeast(Limit.SENDS_PER_PEER, 3));
            byte[] large = new byte[1 << 20];

            assertThat(Stream.generate(() -> node.endpoint().receive(large, 0, 1, AddressVector.ANY, 0))
                            .takeWhile(room -> room))
                    .hasSize(11);
            assertThat(Stream.generate(() -> node.endpoint().sendTagged(large, 0, large.length, node.peer(node), 1, 0))
                            .takeWhile(room -> room))
                    .hasSize(3);
        }
    }
}
