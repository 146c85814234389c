package dev.weft.perf;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FiguresTest {
    private final Map<Long, Address> vector = new HashMap<>();
    private final Figures figures = new Figures(7);

    @Test
    void intervalHasOnlyWhatEndedInIt() {
        figures.resume(vector::get);
        send(0, "a", 200);
        assertThat(rows("interval")).isEmpty();
        figures.endInterval();
        send(0, "a", 30);
        send(0, "a", 30);
        assertThat(rows("interval")).containsExactly("a 1 200 1 200");

        figures.endInterval();
        assertThat(rows("interval")).containsExactly("a 2 60 2 30");
        figures.endInterval();
        assertThat(rows("interval")).isEmpty();
        assertThat(rows("total")).containsExactly("a 3 260 3 200");

        send(0, "a", 1);
        figures.endInterval();
        assertThat(rows("interval")).containsExactly("a 1 1 1 1");
        send(0, "a", 1);
        figures.pause();
        assertThat(rows("interval")).isEmpty();
    }

    @Test
    void peersThatComeAndGoTakeBoundedRoomAndNoneIsLost() {
        send(1, "stays", 1);
        figures.forget(1);
        send(2, "stays", 1);
        for (int peer = 0; peer < 1000; peer++) {
            send(0, "peer" + peer, 10);
            figures.forget(0);
        }

        assertThat(rows("total"))
                .hasSize(PeerSeries.REMOVED_KEPT + 2)
                .contains("stays 2 2 2 1", "(others) 744 7440 744 10", "peer744 1 10 1 10", "peer999 1 10 1 10");
    }

    @Test
    void receiveContextsCountAsTheirPeer() {
        send(3, "a", 1);
        figures.peers
                .of(Kind.SEND, AddressVector.receiveContext(3, 2), vector::get)
                .succeeded(5);

        assertThat(rows("total")).containsExactly("a 2 6 1 1");
    }

    private void send(long peer, String address, long bytesAndNanos) {
        vector.put(peer, new Address(address));
        Series series = figures.peers.of(Kind.SEND, peer, vector::get);
        series.succeeded(bytesAndNanos);
        figures.timings.add(series, bytesAndNanos);
    }

    private List<String> rows(String name) {
        return Tables.report(List.of(figures.copy())).tables().stream()
                .filter(table -> table.name().equals(name))
                .flatMap(table -> table.records().stream())
                .map(row -> Stream.of("peer", "count", "bytes", "samples", "max_ns")
                        .map(column -> String.valueOf(row.get(column)))
                        .collect(joining(" ")))
                .toList();
    }
}
