package dev.weft.standalone;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Address;
import dev.weft.api.AddressFormat;
import dev.weft.api.ErrorCode;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;

/** The name server, which turns a host and a service into UCX's address. */
@Timeout(60)
@ExtendWith(UcxInstalled.class)
class UcxNamesIT {
    private static final InetAddress LOOPBACK = InetAddress.ofLiteral("127.0.0.1");

    private final int port = Namespace.freePort();
    private final Instance instance = new Instance().set("ucx.nsPort", port);
    private final Lab lab = instance.lab("ucx");

    UcxNamesIT() throws Exception {}

    @AfterEach
    void stop() {
        lab.close();
        instance.close();
    }

    @Test
    void isOffUntilHintsOrItsParameterAskForSocketAddresses() throws Exception {
        assertThat(lab.node().endpoint().address().text()).startsWith("fi_ucx://");
        assertThatThrownBy(() -> new Socket(LOOPBACK, port).close()).isInstanceOf(ConnectException.class);

        Node asked = lab.node(hints -> hints.attributes(wanted -> wanted.addressFormat(AddressFormat.IPV4)));
        instance.set("ucx.nsEnable", "yes");
        Node configured = lab.node();
        assertThat(List.of(asked, configured))
                .allMatch(node -> node.endpoint().address().text().startsWith("fi_sockaddr_in://127.0.0.1:"));
        Traffic.exchange(lab, asked, configured, 100_000);
        Traffic.exchange(lab, configured, configured, 1);
    }

    @Test
    void anotherProcessIsFoundByItsService() throws Exception {
        Node node = serving(7);
        try (Server server =
                new Server(List.of("-Dweft.ucx.nsPort=" + port), Setup.UCX, "fi_sockaddr_in://127.0.0.1:8")) {
            assertThat(server.address()).hasToString("fi_sockaddr_in://127.0.0.1:8");
            long peer = server.peerOf(node);
            byte[] heard = node.receiveUntagged(1, 0);
            assertThat(server.ask("send fi_sockaddr_in://127.0.0.1:7 5")).isEqualTo("true");
            assertThat(lab.next(node).succeeded().peer()).isEqualTo(peer);
            assertThat(heard).containsExactly(5);
        }
    }

    @Test
    void namesOutliveTheEndpointThatServedThemAndAClosedOnesIsFreeAtOnce() {
        Node first = serving(1);
        Node second = serving(2);
        lab.close(first);
        Node successor = serving(1);
        Traffic.exchange(lab, successor, second, 8);
        assertThatThrownBy(() -> serving(2)).hasMessageContaining("another endpoint has that service");
    }

    @Test
    void unknownServiceFailsTheSend() {
        Node node = serving(1);
        node.endpoint().send(new byte[1], 0, 1, node.peers().insert(new Address("fi_sockaddr_in://127.0.0.1:9")), 0);
        Done done = lab.next(node);
        assertThat(done.code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        assertThat(done.error()).hasMessageContaining("no endpoint has the service 9");
    }

    @Test
    void nonsenseAndSilentClientsDisturbNoOther() throws IOException {
        Node first = serving(1);
        try (Socket _ = new Socket(LOOPBACK, port)) {
            for (String request :
                    List.of("\n", "GET / HTTP/1.0\r\n", "weft-ucx-1 get 99999999999\n", "x".repeat(8064))) {
                try (Socket client = new Socket(LOOPBACK, port)) {
                    client.getOutputStream().write(request.getBytes(US_ASCII));
                    assertThat(client.getInputStream().read()).isEqualTo(-1);
                }
            }
            Traffic.exchange(lab, serving(2), first, 8);
        }
    }

    @Test
    void portOfAnotherProgramIsAnErrorThatNamesTheParameter() throws IOException {
        try (ServerSocket _ = new ServerSocket(port, 1, LOOPBACK)) {
            assertThatThrownBy(() -> serving(1)).hasMessageContainingAll("port " + port, "nsPort");
        }
    }

    private Node serving(int service) {
        return lab.node(hints -> hints.localPort(service));
    }
}
