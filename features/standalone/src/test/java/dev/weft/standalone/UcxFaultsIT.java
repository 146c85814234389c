package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.ErrorCode;
import dev.weft.api.Progress;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.io.IOException;
import java.lang.ref.WeakReference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/** The deaths, races and updates that the other providers go through, on UCX. */
@Timeout(600)
@ExtendWith(UcxInstalled.class)
class UcxFaultsIT {
    /** UCX takes milliseconds to open a worker, so a build runs fewer rounds than a soak would. */
    private static final int ROUNDS = Integer.getInteger("weft.ucx.rounds", 200);

    private final EnduranceIT endurance = new EnduranceIT();

    @AfterEach
    void closeAll() throws Exception {
        endurance.closeAll();
    }

    @Test
    void killedPeerFailsEveryOperationOnce() throws Exception {
        new KilledPeersIT().everyOperationEndsOnceWithThePeersErrorAndOthersCarryOn(Setup.UCX);
    }

    @Test
    void killedPeerIsNoticedByASleeperAndOthersCarryOn() throws Exception {
        new ProcessesIT().killedPeerFailsItsOperationsAndOthersCarryOn("ucx");
    }

    @Test
    void peerKilledWhileHeldBackIsNoticed() throws Exception {
        new ProcessesIT().peerKilledWhileHeldBackIsNoticedToo("ucx");
    }

    @Test
    void completedSendsSurviveTheSendersExit() throws Exception {
        new ProcessesIT().completedSendsSurviveTheSendersExitAndALateAnswer("ucx");
    }

    @Test
    void tenMillionSendsLeaveNothingInTheHeapOrInC() throws IOException {
        long before = residentBytes();
        endurance.tenMillionSendsLeaveNothingBehind(Setup.UCX);
        assertThat(residentBytes() - before).isLessThan(150 << 20); // 16 bytes a message would be more
    }

    @Test
    void closedEndpointsCancelTheirReceivesAndLeaveNothingBehind() throws IOException {
        endurance.closeEndpointsWithReceives(Setup.UCX, ROUNDS / 2);
    }

    @Test
    void sendRacingWithTwoClosesThrowsOnlyThatItIsClosed() throws Exception {
        endurance.raceSendsWithCloses(Setup.UCX, ROUNDS);
    }

    @Test
    void callThatRacesWithItsPeersCloseFindsItUnreachable() {
        for (int round = 0; round < ROUNDS / 4; round++) {
            try (Lab lab = Setup.UCX.lab()) {
                Node caller = lab.node();
                Node callee = lab.node();
                long peer = caller.peer(callee);
                callee.send(new byte[1], caller, 1, 0);
                lab.next(callee).succeeded();
                lab.close(callee);
                for (int call = 0; call < 5; call++) {
                    caller.endpoint().receive(new byte[1], 0, 1, peer, 0);
                    assertThat(lab.next(caller).code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
                }
            }
        }
    }

    @Test
    void peerThatAnswersLateIsWaitedFor() throws InterruptedException {
        try (Lab lab = Setup.UCX.lab()) {
            Node caller = lab.automaticNode();
            Node callee = lab.unpolledNode(hints -> hints.progress(Progress.MANUAL));
            caller.send(new byte[] {7}, callee, 1, 0);
            Thread.sleep(2000);
            byte[] received = callee.receive(1, 1, 0);
            callee.await().succeeded();
            caller.await().succeeded();
            assertThat(received).containsExactly(7);
        }
    }

    @Test
    void callerThatPollsLateLearnsThatItsPeerHasClosedMeanwhile() throws InterruptedException {
        try (Lab lab = Setup.UCX.lab()) {
            Node caller = lab.unpolledNode(hints -> hints.progress(Progress.MANUAL));
            Node callee = lab.node();
            caller.send(new byte[1], callee, 1, 0);
            lab.glance();
            lab.close(callee);
            assertThat(caller.await().code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        }
    }

    @Test
    void twentyUpdatesUnderUseLeaveNothingBehindAndTwoVersionsWorkTogether(@TempDir Path folder) throws Exception {
        List<WeakReference<ClassLoader>> loaders = new ArrayList<>();
        try (Instance instance = new Instance()) {
            try (Lab lab = instance.lab("ucx")) {
                Node older = lab.node();
                for (int version = 1; version <= 20; version++) {
                    loaders.add(instance.loader("dev.weft.ucx"));
                    instance.weft.update(Jars.release(folder.resolve("" + version), "ucx", version + ".0.0"));
                    Node newer = lab.node();
                    Traffic.exchange(lab, older, newer, 100_000);
                    lab.close(older);
                    older = newer;
                }
                instance.weft.install(Jars.release(folder, "ucx", "21.0.0"));
                assertThat(instance.versions("ucx")).isEqualTo("21.0.0 (20.0.0)");
                Traffic.exchange(lab, older, lab.node(), 100_000);
            }
            Instance.awaitCollected(loaders);
            Instance.await(() -> Leftovers.threads("weft-ucx") == 0);
        }
    }

    /** Without the heap, whose size the collector picks. */
    private static long residentBytes() throws IOException {
        System.gc();
        long pages =
                Long.parseLong(Files.readString(Path.of("/proc/self/statm")).split(" ", -1)[1]);
        return pages * 4096 - Runtime.getRuntime().totalMemory();
    }
}
