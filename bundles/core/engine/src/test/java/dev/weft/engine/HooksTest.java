package dev.weft.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.AddressVector;
import dev.weft.api.EndpointInfo;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.ProviderInfo;
import dev.weft.engine.domain.DriverSlot;
import dev.weft.spi.Hook;
import dev.weft.spi.Incident;
import dev.weft.spi.Site;
import dev.weft.spi.Tap;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HooksTest {
    private Wire wire;
    private final Rig rig = new Rig(1000, sink -> wire = new Wire(sink));
    private final long self = rig.peers.insert(Wire.ADDRESS);
    private final List<String> seen = new ArrayList<>();

    @AfterEach
    void close() {
        rig.close();
    }

    @Test
    void callsPassFromTheOutsideInAndCompletionsFromTheInsideOut() {
        rig.hook(new Spy("in"), new Spy("out"));
        receive(7);
        rig.endpoint.cancel(7);

        assertThat(seen)
                .containsExactly(
                        "out posting 1",
                        "in posting 1",
                        "in accepted 1",
                        "out accepted 1",
                        "in completed 1 CANCELLED",
                        "out completed 1 CANCELLED");
        assertThat(rig.poll()).containsExactly(new Rig.Ended(7, 0, 0, ErrorCode.CANCELLED));
    }

    @Test
    void idsTellApartOperationsWithOneContextAndOutlastADetach() {
        receive(7);
        rig.hook(new Spy("a"));
        receive(7);
        rig.hook();
        rig.hook(new Spy("b"));
        receive(7);
        seen.clear();
        rig.endpoint.close();

        assertThat(seen)
                .containsExactly(
                        "b closing",
                        "b completed 0 CANCELLED",
                        "b completed 1 CANCELLED",
                        "b completed 2 CANCELLED",
                        "b detached");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void injectCompletesForHooksAlone(boolean removedMeanwhile) {
        rig.hook(new Spy("a"));
        rig.endpoint.send(new byte[1], 0, 1, self, 0, 0, Flags.INJECT, 7);
        if (removedMeanwhile) {
            rig.hook();
        }
        wire.move(1);

        assertThat(seen).endsWith(removedMeanwhile ? "a detached" : "a completed 1");
        assertThat(rig.poll()).isEmpty();
    }

    @Test
    void failedInjectLooksTheSameWithAHook() {
        List<Integer> flags = new ArrayList<>();
        rig.endpoint.send(new byte[1], 0, 1, self, 0, 0, Flags.INJECT, 7);
        rig.hook(new Spy("a"));
        rig.endpoint.send(new byte[1], 0, 1, self, 0, 0, Flags.INJECT, 8);
        wire.close(new FabricException(ErrorCode.IO, "cut"));
        rig.queue.poll(done -> flags.add(done.flags()));

        assertThat(flags).containsExactly(Flags.SEND | Flags.INJECT, Flags.SEND | Flags.INJECT);
    }

    @Test
    void postThatThrowsIsNotAccepted() {
        rig.hook(new Spy("a"));

        assertThatThrownBy(() -> rig.endpoint.send(new byte[1], 0, 1, 99, 7)).hasMessageContaining("99");
        assertThat(seen).containsExactly("a posting 1", "a refused 1");
    }

    @Test
    void removedPeerIsShown() {
        rig.hook(new Spy("in"), new Spy("out"));
        rig.peers.remove(self);

        assertThat(seen).containsExactly("out forgetting " + self, "in forgetting " + self);
    }

    @Test
    void heldBackPeerIsNoticed() {
        rig.hook(new Spy("a"));

        assertThat(wire.sink.begin(wire.sink.peer(Wire.ADDRESS), 0, 0, 0, 5000)).isNull();
        assertThat(seen).containsExactly("a HELD_BACK 5000");
    }

    @ParameterizedTest
    @ValueSource(strings = {"attach", "posting", "accepted", "completed"})
    void hookThatThrowsIsTakenOffAndTheOthersAndTheOperationGoOn(String where) {
        Hook[] hooks = {new Spy("in"), new Spy("bad", where), new Spy("out")};
        rig.hook(hooks);
        receive(7);
        rig.endpoint.cancel(7);

        assertThat(rig.poll()).containsExactly(new Rig.Ended(7, 0, 0, ErrorCode.CANCELLED));
        assertThat(seen).filteredOn(line -> !line.startsWith("bad")).hasSize(6);
        assertThat(seen).filteredOn("bad detached"::equals).hasSize(where.equals("attach") ? 0 : 1);

        seen.clear();
        rig.hook(hooks);
        receive(8);
        assertThat(seen).hasSize(4).noneMatch(line -> line.startsWith("bad"));
        EndpointInfo info = ((DriverSlot) rig.endpoint).describe();
        assertThat(info.stack()).extracting(ProviderInfo::name).containsExactly("out", "in");
        assertThat(info.faults()).containsExactly("bad threw java.lang.AssertionError: " + where);
    }

    private void receive(long context) {
        rig.endpoint.receive(new byte[1], 0, 1, AddressVector.ANY, context);
    }

    private final class Spy implements Hook, Tap {
        private final String name;
        private final String throwsAt;

        Spy(String name) {
            this(name, "nowhere");
        }

        Spy(String name, String throwsAt) {
            this.name = name;
            this.throwsAt = throwsAt;
        }

        @Override
        public String name() {
            return name;
        }

        @Override
        public Tap attach(Site site) {
            throwIfAt("attach");
            return this;
        }

        @Override
        public void posting(int id, int flags, Object buffer, long offset, long length, long peer, long context) {
            see("posting " + id);
        }

        @Override
        public void returned(int id, int flags, boolean accepted) {
            see((accepted ? "accepted " : "refused ") + id);
        }

        @Override
        public void completed(
                int id, int flags, long length, long peer, long tag, long data, long context, FabricException error) {
            see("completed " + id + (error == null ? "" : " " + error.code().name()));
        }

        @Override
        public void noticed(Incident incident, long peer, long amount) {
            see(incident + " " + amount);
        }

        @Override
        public void forgetting(long peer) {
            see("forgetting " + peer);
        }

        @Override
        public void closing(FabricException cause) {
            see("closing");
        }

        @Override
        public void detached() {
            see("detached");
        }

        private void see(String event) {
            seen.add(name + " " + event);
            throwIfAt(event);
        }

        private void throwIfAt(String event) {
            if (event.startsWith(throwsAt)) {
                throw new AssertionError(throwsAt);
            }
        }
    }
}
