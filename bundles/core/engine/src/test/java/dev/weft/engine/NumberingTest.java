package dev.weft.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.spi.Hook;
import dev.weft.spi.MessageNumbers;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class NumberingTest {
    private Wire wire;
    private final Rig rig = new Rig(4000, sink -> wire = new Wire(sink));
    private final long self = rig.peers.insert(Wire.ADDRESS);
    private final List<String> seen = new ArrayList<>();

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void messageHasOneNumberAtBothSidesWhenItsHookCameLateAndItIsReceivedOutOfTurn() {
        send(1);
        send(2);
        rig.hook(new Spy());
        send(3);
        receive(3, Flags.PEEK);
        receive(3, Flags.NONE);
        receive(1, Flags.NONE);
        receive(4, Flags.NONE);
        send(4);

        assertThat(seen).containsExactly("send 3", "receive 0", "receive 3", "receive 1", "send 4", "receive 4");
    }

    @Test
    void refusedMessageIsCountedWhenItIsTaken() {
        rig.hook(new Spy());
        Peer stranger = wire.sink.peer(new Address("stranger"));
        assertThat(wire.sink.begin(stranger, Flags.TAGGED, 1, 0, 5000)).isNull();
        receive(1, Flags.NONE);
        wire.sink.begin(stranger, Flags.TAGGED, 1, 0, 0).complete();

        assertThat(seen).containsExactly("receive 1 from stranger");
    }

    @Test
    void lostConnectionEndsTheNumbersOfLaterMessages() {
        rig.hook(new Spy());
        send(1);
        wire.sink.lost(wire.sink.peer(Wire.ADDRESS), new FabricException(ErrorCode.IO, "cut"));
        send(2);
        receive(1, Flags.NONE);
        receive(2, Flags.NONE);

        assertThat(seen).containsExactly("send 1", "send 0", "receive 1", "receive 0");
    }

    @Test
    void failedSendEndsTheNumbersOfLaterOnes() {
        rig.hook(new Spy());
        rig.endpoint.send(new byte[1], 0, 1, self, 0);
        wire.close(new FabricException(ErrorCode.IO, "cut"));
        send(2);

        assertThat(seen).containsExactly("send 1", "send 0");
    }

    private void send(long tag) {
        rig.endpoint.sendTagged(new byte[1], 0, 1, self, tag, 0);
        wire.move(1);
    }

    private void receive(long tag, int flags) {
        rig.endpoint.receive(new byte[1], 0, 1, AddressVector.ANY, tag, 0, Flags.TAGGED | flags, 0);
    }

    private final class Spy implements Hook, Tap {
        private MessageNumbers numbers;

        @Override
        public String name() {
            return "spy";
        }

        @Override
        public Tap attach(Site site) {
            numbers = site.messageNumbers();
            return this;
        }

        @Override
        public void posting(int id, int flags, Object buffer, long offset, long length, long peer, long context) {
            if ((flags & Flags.SEND) != 0) {
                seen.add("send " + numbers.ofSend(peer));
            }
        }

        @Override
        public void completed(
                int id, int flags, long length, long peer, long tag, long data, long context, FabricException error) {
            if ((flags & Flags.RECEIVE) != 0) {
                seen.add("receive " + numbers.ofReceive() + (peer < 0 ? " from " + numbers.stranger() : ""));
            }
        }
    }
}
