package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Capability;
import dev.weft.api.Endpoint;
import dev.weft.api.Flags;
import dev.weft.api.HookTarget;
import dev.weft.api.Monitor;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.logging.Logger;
import java.util.logging.SimpleFormatter;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class ProfileHookIT {
    private final Instance weft = new Instance();
    private final Monitor monitor = weft.weft.monitor();
    private final Reported profile = new Reported(monitor, "profile");
    private final Lab lab = new Lab(
            weft.registry,
            () -> Platform.defaults("shm")
                    .capabilities(Capability.MESSAGE, Capability.TAGGED, Capability.RMA, Capability.ATOMIC));
    private final Logger logger = Logger.getLogger("dev.weft.ofi_hook_profile.core");
    private final List<String> logged = new CopyOnWriteArrayList<>();

    @BeforeEach
    void attach() {
        logger.setFilter(line -> !logged.add(new SimpleFormatter().formatMessage(line)));
        monitor.addHook("profile", HookTarget.ALL);
    }

    @AfterEach
    void close() {
        lab.close();
        weft.close();
        logger.setFilter(null);
    }

    @Test
    void callsAreCountedUnderLibfabricsNamesWithTheirShareOfTheGroup() {
        Node node = lab.node();
        Endpoint endpoint = node.endpoint();
        long self = node.peer(node);
        MemorySegment local = Arena.ofAuto().allocate(128, 8);
        long key = node.domain()
                .register(Arena.ofAuto().allocate(128, 8), RegionOptions.READ_WRITE)
                .key();

        Traffic.exchange(lab, node, node, 64);
        Traffic.exchange(lab, node, node, 65);
        Traffic.exchange(lab, node, node, 861);
        node.receiveUntagged(100, 1);
        node.sendUntagged(new byte[10], node, Flags.INJECT | Flags.DATA, 0);
        endpoint.write(local, 0, 100, self, 0, key, 2);
        endpoint.read(local, 100, 20, self, 0, key, 3);
        endpoint.compareAtomic(
                AtomicOperation.SWAP_IF_EQUAL, AtomicType.INT64, 1, local, 0, local, 0, local, 120, self, 0, key, 0, 4);
        assertThatThrownBy(() -> endpoint.send(local, 0, 1, 99, 5)).hasMessageContaining("99");
        lab.next(node, 4);

        assertThat(profile.lines(
                        "calls", node, "group", "api", "size", "count", "bytes", "percent_count", "percent_bytes"))
                .containsExactly(
                        "recv Any Any 4 0 100.0 NaN",
                        "recv fi_recv Any 1 0 25.0 NaN",
                        "recv fi_trecv Any 3 0 75.0 NaN",
                        "send Any Any 4 1000 100.0 100.0",
                        "send fi_injectdata 0_64 1 10 25.0 1.0",
                        "send fi_tsend 0_64 1 64 25.0 6.4",
                        "send fi_tsend 64_512 1 65 25.0 6.5",
                        "send fi_tsend 512_1K 1 861 25.0 86.1",
                        "read fi_read 0_64 1 20 100.0 100.0",
                        "write fi_write 64_512 1 100 100.0 100.0",
                        "atomic fi_compare_atomic 0_64 1 8 100.0 100.0",
                        "cq read Any Any 7 1000 100.0 100.0",
                        "cq read cq_tagged (FI_SEND) Any 3 0 " + 300.0 / 7 + " 0.0",
                        "cq read cq_tagged (FI_RECV) 0_64 2 74 " + 200.0 / 7 + " 7.4",
                        "cq read cq_tagged (FI_RECV) 64_512 1 65 " + 100.0 / 7 + " 6.5",
                        "cq read cq_tagged (FI_RECV) 512_1K 1 861 " + 100.0 / 7 + " 86.1");
        monitor.reset();
        assertThat(profile.report().isEmpty()).isTrue();
    }

    @Test
    void tableIsLoggedWhenAnEndpointClosesOrWeftDoes() {
        Node first = lab.node();
        Node second = lab.node();
        Traffic.exchange(lab, first, second, 5000);
        lab.close(first);
        assertThat(logged)
                .singleElement()
                .asString()
                .contains(first.endpoint().address() + " on shm")
                .containsPattern("fi_tsend +4K_64K +1 +5000 +100.0 +100.0");
        assertThat(profile.lines("calls", first, "api")).contains("fi_tsend");

        weft.close();
        assertThat(logged).hasSize(2).last().asString().contains("fi_trecv");
    }

    @Test
    void uninstallingFreesTheLoader() throws Exception {
        Node node = lab.node();
        Traffic.exchange(lab, node, node, 1);
        assertThat(profile.rows("calls")).isNotEmpty();
        WeakReference<ClassLoader> loader = weft.loader("dev.weft.profile");
        weft.weft.uninstall("dev.weft.profile");

        Instance.awaitCollected(List.of(loader));
        Traffic.exchange(lab, node, node, 1);
    }
}
