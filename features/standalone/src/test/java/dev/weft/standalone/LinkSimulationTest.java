package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Address;
import dev.weft.api.Attributes;
import dev.weft.api.ContextAttributes;
import dev.weft.api.Hints;
import dev.weft.api.Limit;
import dev.weft.api.Offer;
import dev.weft.api.Progress;
import dev.weft.api.Threading;
import dev.weft.engine.domain.DriverSlot;
import dev.weft.engine.domain.FabricHandle;
import dev.weft.engine.domain.Supply;
import dev.weft.link.LinkProvider;
import dev.weft.spi.Hook;
import dev.weft.spi.Multipath;
import dev.weft.spi.Settings;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Base64;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** {@code ofi_link} on made-up paths, without Felix, where a fault can be put at each step of a change. */
@Timeout(300)
class LinkSimulationTest {
    /** More than the steps from the first hello until all has been repeated and acknowledged. */
    private static final int STEPS = 130;

    private static final int EACH_KIND = 18;

    /** How the paths of the two sides change under traffic, and which network then breaks. */
    enum Change {
        ONE_SIDE_LOSES_THE_BEST("abc", "bc", "abc", "b"),
        BOTH_LOSE_THE_BEST("abc", "bc", "bc", "b"),
        BOTH_GAIN_A_BETTER_THAT_BREAKS("bc", "abc", "abc", "a"),
        BOTH_GAIN_A_BETTER_AS_THE_OLD_BREAKS("bc", "abc", "abc", "b");

        final String before;
        final String left;
        final String right;
        final String broken;

        Change(String before, String left, String right, String broken) {
            this.before = before;
            this.left = left;
            this.right = right;
            this.broken = broken;
        }
    }

    @ParameterizedTest
    @EnumSource
    void nothingIsLostOrRepeatedWhereverAPathBreaks(Change change) {
        for (int step = 0; step < STEPS; step++) {
            SimulatedNetwork network = new SimulatedNetwork(step);
            try (Host left = new Host(network, "left", change.before);
                    Host right = new Host(network, "right", change.before)) {
                trade(left, right, 1 + step % 14);
                left.use(change.left);
                right.use(change.right);
                network.breakAfter(step, change.broken);
                trade(left, right, EACH_KIND);
                assertThat(List.of(left.trader.sum(), right.trader.sum())).containsOnly((long) EACH_KIND);
            } catch (AssertionError e) {
                throw new AssertionError("with the break at step " + step, e);
            }
        }
    }

    @Test
    void secretNeverCrossesAPath() {
        SimulatedNetwork network = new SimulatedNetwork(1);
        try (Host left = new Host(network, "left", "ab");
                Host right = new Host(network, "right", "ab")) {
            trade(left, right, 2);
            String wire = network.tapped.toString(StandardCharsets.ISO_8859_1);
            for (Address address : List.of(left.trader.endpoint.address(), right.trader.endpoint.address())) {
                String raw = new String(Base64.getUrlDecoder().decode(address.secret()), StandardCharsets.ISO_8859_1);
                assertThat(wire)
                        .contains(address.toString())
                        .doesNotContain(address.secret())
                        .doesNotContain(raw);
            }
        }
    }

    private static void trade(Host left, Host right, int until) {
        left.trader.meet(right.trader);
        right.trader.meet(left.trader);
        long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
        while (Math.min(left.trader.done(), right.trader.done()) < until) {
            left.trader.step(EACH_KIND);
            right.trader.step(EACH_KIND);
            if (System.nanoTime() - deadline > 0) {
                throw new AssertionError(
                        "the traffic has stopped, after " + left.trader.paths() + " and " + right.trader.paths());
            }
        }
    }

    /** Stands in for the registry. */
    private static final class Host implements Supply, AutoCloseable {
        final Trader trader;

        private final LinkProvider link = new LinkProvider();
        private final Map<Integer, Multipath.Path> all = new HashMap<>();
        private final FabricHandle fabric = new FabricHandle("", this, _ -> {});
        private String names;

        Host(SimulatedNetwork network, String host, String names) {
            this.names = names;
            "abc".chars().forEach(name -> all.put(name, network.path(Character.toString(name), host)));
            Offer most = link.offers(Hints.builder().build(), settings()).getFirst();
            Attributes attributes = most.attributes().toBuilder()
                    .threading(Threading.DOMAIN)
                    .progress(Progress.MANUAL)
                    .registrationModes(Set.of())
                    .transmit(ContextAttributes.NONE)
                    .receive(ContextAttributes.NONE)
                    .limit(Limit.UNEXPECTED_BYTES, host.equals("left") ? 0 : 1 << 20)
                    .build();
            trader = new Trader(
                    fabric.openDomain(Offer.of("link", "link", attributes).withPaths(most.paths())));
        }

        void use(String names) {
            this.names = names;
            fabric.endpoints().forEach(DriverSlot::repath);
        }

        @Override
        public List<Multipath.Path> paths(Offer offer) {
            return names.chars().mapToObj(all::get).toList();
        }

        @Override
        public Binding bind(Offer offer) {
            return new Binding(link, List.of());
        }

        @Override
        public SequencedMap<Part, Hook> hooks(long endpoint, Offer offer) {
            return new LinkedHashMap<>();
        }

        @Override
        public Settings settings() {
            return Settings.of(Map.of());
        }

        @Override
        public void close() {
            fabric.close();
        }
    }
}
