package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.weft.api.Domain;
import dev.weft.api.Fabric;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.PeerPath;
import dev.weft.api.Progress;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.lang.foreign.Arena;
import java.lang.ref.WeakReference;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleException;

/** Providers come and go under {@code ofi_link}. The two sides have a Weft each, so that they change by themselves. */
@Timeout(120)
class LinkChangesIT {
    private static final String LINK = "ofi_link";

    @AutoClose
    final Warnings warnings = new Warnings();

    @AutoClose
    final Instance here = new Instance();

    @AutoClose
    final Instance there = new Instance();

    @TempDir
    Path folder;

    private Trader left;
    private Trader right;

    @AfterEach
    void nothingWasAmiss() {
        assertThat(warnings.all()).isEmpty();
    }

    @ParameterizedTest
    @EnumSource
    void hundredsOfSwapsLoseNothing(Progress progress) {
        open(progress);
        try (Swapper ofHere = new Swapper(here, 1, 40);
                Swapper ofThere = new Swapper(there, 2, 40)) {
            until(() -> ofHere.swaps() + ofThere.swaps() >= 500);
        }
        Stream.of(here, there).forEach(weft -> start(weft, "tcp"));
        trade(50);
        assertThat(left.paths())
                .hasSizeGreaterThan(50)
                .extracting(PeerPath::provider)
                .contains("shm", "tcp", "udp;ofi_rxd");
    }

    /** The pauses let upkeep run. Any other thread that touched a buffer would fail its operation. */
    @Test
    void swapsAndUpkeepLeaveConfinedBuffersAloneAlsoWithTwoEndpointsInADomain() throws InterruptedException {
        Offer offer = here.registry.offers(Platform.fastest(LINK).build()).getFirst();
        try (Arena confined = Arena.ofConfined();
                Fabric fabric = here.registry.openFabric(offer);
                Swapper swapper = new Swapper(here, 3, 40)) {
            Domain domain = fabric.openDomain(offer);
            left = new Trader(domain, confined);
            right = new Trader(domain, confined);
            left.meet(right);
            right.meet(left);
            for (int round = 1; swapper.swaps() < 60; round++) {
                trade(3);
                Thread.sleep(round % 10 == 0 ? 250 : 10);
            }
        }
    }

    @Test
    void sleepingWaiterGetsWhatIsSentOnEachNewPath() throws Exception {
        try (Lab lab = new Lab(here.registry, () -> Platform.fastest(LINK));
                Lab other = there.lab(LINK);
                ExecutorService waiter = Executors.newSingleThreadExecutor()) {
            Node receiver = lab.node();
            Node sender = other.node();
            for (String provider : List.of("shm", "tcp", "shm")) {
                Bundle bundle = here.bundle("dev.weft." + provider);
                Future<Done> arrival = waiter.submit(() -> {
                    receiver.receive(100_000, 1, 0);
                    return receiver.await();
                });
                Thread.sleep(50);
                if (bundle.getState() == Bundle.ACTIVE) {
                    bundle.stop();
                } else {
                    bundle.start();
                }
                sender.send(new byte[100_000], receiver, 1, 0);

                arrival.get().succeeded();
                sender.await().succeeded();
            }
        }
    }

    @Test
    void trafficLeavesAProviderThatIsUninstalledAndComesBackToIt() throws Exception {
        here.set("provider", "shm,tcp"); // or udp might answer first
        open(Progress.MANUAL);
        trade(20);
        WeakReference<ClassLoader> loader = here.loader("dev.weft.shm");
        here.weft.uninstall("dev.weft.shm");
        trade(20);
        Instance.awaitCollected(List.of(loader));
        here.weft.install(Platform.bundles(name -> name.startsWith("weft-shm-")));
        until(() -> left.paths().size() == 3 && right.paths().size() == 3);
        trade(20);

        assertThat(left.paths())
                .extracting(PeerPath::name, PeerPath::reason)
                .containsExactly(
                        tuple("shm", "it is the best that answers"),
                        tuple("tcp on lo", "left shm: its provider was removed or replaced here"),
                        tuple("shm", "it is better than tcp on lo"));
        assertThat(right.paths()).extracting(PeerPath::provider).containsExactly("shm", "tcp", "shm");
        assertThat(here.weft.monitor().endpoints().getFirst().paths())
                .containsExactly(left.paths().getLast());
    }

    @ParameterizedTest
    @ValueSource(strings = {"shm", "tcp", "udp"})
    void onlyProviderIsUpdatedOnBothSidesAtOnce(String provider) throws Exception {
        here.set("provider", provider);
        there.set("provider", provider);
        open(Progress.MANUAL);
        trade(20);
        WeakReference<ClassLoader> loader = here.loader("dev.weft." + provider);
        List<Path> next = Jars.release(folder, provider, "9.0.0");
        here.weft.update(next);
        there.weft.update(next);
        trade(20);
        assertThat(here.versions(provider)).isEqualTo("9.0.0");
        Instance.awaitCollected(List.of(loader));
    }

    @Test
    void operationsWaitForAPathUntilTheDeadline() throws Exception {
        here.set("provider", "tcp").set("ofi_link.pathWaitMillis", 700);
        open(Progress.MANUAL);
        trade(20);
        there.bundle("dev.weft.tcp").stop();
        until(() -> left.paths().getLast().provider() == null);
        start(there, "tcp");
        trade(20);

        there.bundle("dev.weft.tcp").stop();
        assertThatThrownBy(() -> until(() -> false))
                .cause()
                .hasMessageContaining("there was no path to " + right.endpoint.address() + " for 700 ms (tcp on lo: ");
    }

    @Test
    void completedSendArrivesAlthoughItsSenderNeverPollsAgain() throws Exception {
        try (Lab lab = new Lab(here.registry, () -> Platform.fastest(LINK));
                Lab other = there.lab(LINK)) {
            Node sender = lab.node();
            Node receiver = other.automaticNode();
            sender.send(new byte[1], receiver, 1, 0);
            lab.next(sender).succeeded();
            there.weft.uninstall("dev.weft.shm");
            sender.send(new byte[] {7}, receiver, 2, 0); // into a ring that nobody reads any more

            byte[] buffer = receiver.receive(1, 2, 0);
            receiver.await().succeeded();
            assertThat(buffer).containsExactly(7);
        }
    }

    @Test
    void messageOfAPeerThatHasClosedSurvivesItsProvider() {
        try (Lab lab = here.lab(LINK);
                Lab other = new Lab(there.registry, () -> Platform.fastest(LINK))) {
            Node sender = lab.node();
            Node receiver = other.node();
            long from = receiver.peer(sender);
            sender.send(new byte[1], receiver, 1, 0);
            receiver.receive(1, 1, 0);
            other.next(receiver).succeeded();
            byte[] buffer = receiver.receive(1, from, 2, 0, 0);
            sender.send(new byte[] {7}, receiver, 2, 0);
            sender.close();
            there.weft.uninstall("dev.weft.shm");

            other.next(receiver).succeeded();
            assertThat(buffer).containsExactly(7);
        }
    }

    private void open(Progress progress) {
        left = traderOn(here, progress);
        right = traderOn(there, progress);
        left.meet(right);
        right.meet(left);
    }

    private static Trader traderOn(Instance weft, Progress progress) {
        Hints.Builder hints = progress == Progress.MANUAL ? Platform.fastest(LINK) : Platform.defaults(LINK);
        Offer offer = weft.registry.offers(hints.build()).getFirst();
        return new Trader(weft.registry.openFabric(offer).openDomain(offer));
    }

    private static void start(Instance weft, String provider) {
        try {
            weft.bundle("dev.weft." + provider).start();
        } catch (BundleException e) {
            throw new AssertionError(e);
        }
    }

    private void trade(int more) {
        Trader.trade(left, right, more);
    }

    private void until(BooleanSupplier condition) {
        Trader.until(left, right, condition);
    }
}
