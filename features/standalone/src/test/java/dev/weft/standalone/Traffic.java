package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;

/** Messages whose contents are checked. */
final class Traffic {
    private Traffic() {}

    static void exchange(Lab lab, Node from, Node to, int size) {
        byte[] message = lab.bytes(size);
        byte[] received = to.receive(size, 77, 1);
        from.send(message, to, 77, 2);
        lab.next(from).succeeded();
        lab.next(to).succeeded();
        assertThat(received).isEqualTo(message);
    }
}
