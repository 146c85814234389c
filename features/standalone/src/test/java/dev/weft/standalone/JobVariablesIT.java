package dev.weft.standalone;

import static dev.weft.standalone.Talk.random;
import static dev.weft.standalone.Talk.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.AddressVectorType;
import dev.weft.api.ApiVersion;
import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.Attributes;
import dev.weft.api.BufferList;
import dev.weft.api.Capability;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Hints;
import dev.weft.api.Progress;
import dev.weft.api.RegionOptions;
import dev.weft.api.RegistrationMode;
import dev.weft.api.Threading;
import dev.weft.job.Access;
import dev.weft.job.Messages;
import dev.weft.job.NoRoomException;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What each of MPICH's variables makes a job ask of the fabric. */
class JobVariablesIT {
    private static final long[] BLOCKS = {0, 8, 16, 8, 32, 8, 48, 8, 64, 8};

    private static Crew alone(String settings, Crew.Work work) throws Exception {
        return new Crew(settings, 0).run(work);
    }

    private static Spy opened(String settings) throws Exception {
        return new Crew(settings, 0).start().spy;
    }

    private static Attributes asked(String settings) throws Exception {
        return opened(settings).arguments("offers", Hints.class).getLast().attributes();
    }

    private static List<Spy.Call> withFlag(Spy spy, String method, int flag) {
        return spy.calls(method).stream()
                .filter(call -> ((int) call.arguments().get(call.arguments().size() - 2) & flag) != 0)
                .toList();
    }

    @Test
    void dumpShowsWhatWasGranted() throws Exception {
        assertThat(new Crew("").start().said()).isEmpty();
        assertThat(new Crew("PROVIDER=tcp _CAPABILITY_SETS_DEBUG=1 _CONTEXT_ID_BITS=20 _RANK_BITS=10 _TAG_BITS=16")
                        .start()
                        .said()
                        .lines())
                .containsOnlyOnce(
                        "libfabric provider: tcp",
                        "MPIDI_OFI_ENABLE_RMA: 1",
                        "MPIDI_OFI_ENABLE_ATOMICS: 0",
                        "MPIDI_OFI_CONTEXT_BITS: 20",
                        "MAXIMUM SUPPORTED RANKS: 1024",
                        "MAXIMUM TAG: 65535");
    }

    @Test
    void matchBitsShapeTheTag() throws Exception {
        Crew.Work work = job -> job.messages()
                .send(random(8, 0), 0, 8, 0, 3, 2, 1, Messages.STANDARD)
                .release();
        assertThat(alone("_RANK_BITS=4 _TAG_BITS=16", work)
                        .spy
                        .calls("send")
                        .getFirst()
                        .arguments()
                        .subList(4, 6))
                .containsExactly(0x320001L, 0L);
        assertThat(alone("_RANK_BITS=0 _TAG_BITS=16", work)
                        .spy
                        .calls("send")
                        .getFirst()
                        .arguments()
                        .subList(4, 6))
                .containsExactly(0x30001L, 2L);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "_RANK_BITS=1 | the job has 3 ranks, but 1 rank bits allow 2",
                "_RANK_BITS=20 | 16 context, 20 rank and 31 tag bits are more than the 60",
                "_TAG_BITS=14 | MPIR_CVAR_CH4_OFI_TAG_BITS is '14', but must be a whole number from 15 to 31",
                "_CONTEXT_ID_BITS=8 | from 16 to 31",
                "_ENABLE_RMA=maybe | MPIR_CVAR_CH4_OFI_ENABLE_RMA is 'maybe'",
                "_ENABLE_TAGGED=0 _ENABLE_AM=0 | neither TAGGED nor AM",
                "_MAJOR_VERSION=9 | 9.0",
                "2:_ENABLE_TAGGED=no | rank 2 chose ofi on ofi_link with [AM, RMA, ATOMICS]"
            })
    void badSettingsNameTheirCause(String settings, String message) {
        assertThatThrownBy(() -> new Crew(settings, 0, 0, 0).start())
                .isInstanceOf(FabricException.class)
                .hasMessageContaining(message);
    }

    @Test
    void switchesReachTheHints() throws Exception {
        Attributes usual = asked("");
        assertThat(List.of(usual.addressVectorType(), usual.progress(), usual.controlProgress(), usual.threading()))
                .isEqualTo(List.of(AddressVectorType.TABLE, Progress.MANUAL, Progress.MANUAL, Threading.DOMAIN));
        assertThat(usual.capabilities()).contains(Capability.TAGGED, Capability.RMA, Capability.ATOMIC);
        assertThat(usual.transmit().operationFlags()).isEmpty();
        assertThat(usual.registrationModes()).containsOnly(RegistrationMode.ALLOCATED, RegistrationMode.PROVIDER_KEY);
        assertThat(asked("_ENABLE_AV_TABLE=0").addressVectorType()).isEqualTo(AddressVectorType.MAP);
        assertThat(asked("_ENABLE_DATA_AUTO_PROGRESS=1").progress()).isEqualTo(Progress.AUTOMATIC);
        assertThat(asked("_ENABLE_CONTROL_AUTO_PROGRESS=Yes").controlProgress()).isEqualTo(Progress.AUTOMATIC);
        assertThat(asked("_ENABLE_MR_ALLOCATED=0").registrationModes()).containsOnly(RegistrationMode.PROVIDER_KEY);
        assertThat(asked("_ENABLE_TAGGED=off").capabilities()).doesNotContain(Capability.TAGGED);
        assertThat(asked("_ENABLE_AM=1").capabilities()).contains(Capability.MULTI_RECEIVE);
        assertThat(asked("PROVIDER=default _ENABLE_AM=0").capabilities()).doesNotContain(Capability.MULTI_RECEIVE);
        assertThat(asked("_ENABLE_ATOMICS=0").capabilities())
                .contains(Capability.RMA)
                .doesNotContain(Capability.ATOMIC);
        assertThat(asked("_ENABLE_RMA=0").capabilities()).doesNotContain(Capability.RMA, Capability.ATOMIC);
    }

    @Test
    void oldVersionsChooseBetweenScalableAndBasicRegions() throws Exception {
        String old = "PROVIDER=tcp _MAJOR_VERSION=1 _MINOR_VERSION=4 ";
        assertThat(opened(old).arguments("offers", Hints.class).getLast().apiVersion())
                .isEqualTo(new ApiVersion(1, 4));
        assertThat(asked(old + "_ENABLE_MR_SCALABLE=1").registrationModes()).containsOnly(RegistrationMode.SCALABLE);
        assertThat(asked(old + "_ENABLE_MR_SCALABLE=0").registrationModes()).containsOnly(RegistrationMode.BASIC);
    }

    @ParameterizedTest
    @CsvSource({"'', false, false", "_ENABLE_MR_VIRT_ADDRESS=1, true, false", "_ENABLE_MR_PROV_KEY=0, false, true"})
    void regionsFollowTheirVariables(String settings, boolean virtual, boolean picked) throws Exception {
        RegionOptions options = alone(settings, job -> job.expose(random(8, 0)).close())
                .spy
                .arguments("register", RegionOptions.class)
                .getFirst();
        assertThat(List.of(options.virtualAddressing(), options.key().isPresent()))
                .containsExactly(virtual, picked);
    }

    @ParameterizedTest
    @CsvSource({"'', 8", "_NUM_AM_BUFFERS=3, 3", "_NUM_AM_BUFFERS=99, 8", "_NUM_AM_BUFFERS=0, 0"})
    void activeMessagesHaveSoManyBuffers(String settings, int buffers) throws Exception {
        assertThat(withFlag(opened("_ENABLE_AM=1 " + settings), "receive", Flags.MULTI_RECEIVE))
                .hasSize(buffers);
    }

    @ParameterizedTest
    @CsvSource({
        "MPIR_CVAR_CH4_NUM_VCIS=3, 3, 0, 3",
        "MPIR_CVAR_CH4_NUM_VCIS=3 _MAX_VNIS=2, 2, 0, 2",
        "MPIR_CVAR_CH4_NUM_VCIS=3 PROVIDER=shm, 1, 1, 3",
        "MPIR_CVAR_CH4_NUM_VCIS=3 PROVIDER=shm _ENABLE_SCALABLE_ENDPOINTS=0, 3, 0, 3"
    })
    void virtualInterfacesAreDomainsOrContexts(String settings, int domains, int scalables, int senders)
            throws Exception {
        Spy spy = new Crew(settings).run(Talk::allToAll).spy;
        assertThat(spy.calls("openDomain")).hasSize(2 * domains);
        assertThat(spy.calls("openScalableEndpoint")).hasSize(2 * scalables);
        assertThat(spy.calls("send").stream().map(Spy.Call::target).distinct()).hasSize(2 * senders);
    }

    @ParameterizedTest
    @CsvSource({
        "'', false, 1",
        "_ENABLE_SHARED_CONTEXTS=1, false, 3",
        "_ENABLE_SHARED_CONTEXTS=-1, false, 3",
        "_ENABLE_SHARED_CONTEXTS=1, true, 1",
        "PROVIDER=shm _MAX_RMA_SEP_CTX=1, false, 2",
        "PROVIDER=tcp _MAX_RMA_SEP_CTX=1, false, 1"
    })
    void windowsGetTheirOwnContextsOrFallBack(String settings, boolean refused, int writers) throws Exception {
        Crew crew = new Crew(settings, 0);
        if (refused) {
            crew.spy.replace("openSharedTransmitContext", (_, _) -> {
                throw new UnsupportedOperationException("no");
            });
        }
        crew.run(job -> {
            var exposure = job.expose(random(8, 0));
            List<Access> windows = List.of(job.openAccess(), job.openAccess(), job.openAccess());
            windows.forEach(each -> succeed(job, each.put(random(8, 1), 0, 8, 0, exposure.address(), exposure.key())));
            windows.forEach(Access::close);
        });
        assertThat(crew.spy.calls("write").stream().map(Spy.Call::target).distinct())
                .hasSize(writers);
    }

    @ParameterizedTest
    @CsvSource({
        "'', write, 5",
        "_RMA_IOVEC_MAX=2, write, 2",
        "'', fetchAtomic, 5",
        "_FETCH_ATOMIC_IOVECS=3, fetchAtomic, 3"
    })
    void soManyBlocksAreUnderWayAtOnce(String settings, String call, int most) throws Exception {
        Crew crew = new Crew(settings, 0);
        crew.run(job -> {
            var exposure = job.expose(random(80, 0));
            Operation all = call.equals("write")
                    ? job.openAccess().put(random(40, 1), 0, BLOCKS, 0, exposure.address(), exposure.key())
                    : job.openAccess()
                            .atomic(
                                    AtomicOperation.SUM,
                                    AtomicType.INT64,
                                    BLOCKS,
                                    random(40, 1),
                                    0,
                                    random(40, 2),
                                    0,
                                    0,
                                    exposure.address(),
                                    exposure.key());
            assertThat(crew.spy.calls(call)).hasSize(most);
            succeed(job, all);
        });
        assertThat(crew.spy.calls(call)).hasSize(5);
    }

    @ParameterizedTest
    @CsvSource({
        "_RMA_PROGRESS_INTERVAL=2, true",
        "_RMA_PROGRESS_INTERVAL=-1, false",
        "_RMA_PROGRESS_INTERVAL=2 _ENABLE_DATA_AUTO_PROGRESS=1, false"
    })
    void postingMakesProgressAtIntervals(String settings, boolean progresses) throws Exception {
        alone("PROVIDER=shm " + settings, job -> {
            var exposure = job.expose(random(8, 0));
            Access access = job.openAccess();
            succeed(job, access.put(random(8, 1), 0, 8, 0, exposure.address(), exposure.key()));
            LongStream.range(0, 300)
                    .forEach(i -> access.put(random(8, i), 0, 8, 0, exposure.address(), exposure.key())
                            .release());
            assertThat(access.outstanding(0) < 300).isEqualTo(progresses);
        });
    }

    @ParameterizedTest
    @CsvSource({"'', 0", "_EAGER_MAX_MSG_SIZE=100, 0", "_EAGER_MAX_MSG_SIZE=99, 1"})
    void messagePastTheEagerLimitIsRead(String settings, int reads) throws Exception {
        assertThat(alone(settings, job -> {
                            Talk.send(job, random(100, 0), 0, 0, Messages.STANDARD)
                                    .release();
                            succeed(job, Talk.receive(job, random(100, 1), 0, 0));
                        })
                        .spy
                        .calls("read"))
                .hasSize(reads);
    }

    @ParameterizedTest
    @CsvSource({
        "'', 5, 0, 0",
        "_ENABLE_PT2PT_NOPACK=0, 0, 1, 0",
        "_ENABLE_PT2PT_NOPACK=0 _NUM_PACK_BUFFERS_PER_CHUNK=2, 0, 3, 0",
        "_ENABLE_PT2PT_NOPACK=0 _MAX_NUM_PACK_BUFFERS=3, 0, 1, 2"
    })
    void blocksGoAsVectorsOrThroughPackBuffers(String settings, int vectors, int chunks, int onHeap) throws Exception {
        Spy spy = alone(
                        settings,
                        job -> IntStream.range(0, 5)
                                .forEach(_ -> job.messages()
                                        .send(random(80, 0), BLOCKS, 0, 0, 0, 0, Messages.STANDARD)
                                        .release()))
                .spy;
        List<MemorySegment> packed = spy.arguments("send", MemorySegment.class);
        assertThat(spy.arguments("send", BufferList.class)).hasSize(vectors);
        assertThat(packed.stream()
                        .filter(MemorySegment::isNative)
                        .map(MemorySegment::scope)
                        .distinct())
                .hasSize(chunks);
        assertThat(packed.stream().filter(each -> !each.isNative())).hasSize(onHeap);
    }

    @Test
    void boundedSendGivesUpAfterItsRetries() throws Exception {
        Crew crew = new Crew("_MAX_EAGAIN_RETRY=4", 0);
        crew.run(job -> {
            crew.spy.replace("send", (_, _) -> false);
            assertThatThrownBy(() -> Talk.send(job, random(8, 0), 0, 1, Messages.BOUNDED | Messages.SYNCHRONOUS))
                    .isInstanceOf(NoRoomException.class);
            assertThat(crew.spy.calls("send")).hasSize(5);
            Talk.send(job, random(8, 0), 0, 2, Messages.STANDARD).release();
            crew.spy.replace("send", (_, real) -> real.call());
            assertThat(succeed(job, Talk.receive(job, random(8, 0), 0, Messages.ANY))
                            .tag())
                    .isEqualTo(2);
        });
    }

    @Test
    void ipv6IsSkippedUnlessAllowed() throws Exception {
        String settings = "PROVIDER=tcp WEFT_JOB_HOST=::1 _CAPABILITY_SETS_DEBUG=1 ";
        assumeTrue(!Platform.registry()
                .explain(Hints.builder().provider("tcp").localHost("::1").build())
                .offers()
                .isEmpty());
        assertThat(new Crew(settings).start().said()).contains("provider: ofi_link", "MPIR_CVAR_OFI_SKIP_IPV6");
        assertThat(new Crew(settings + "MPIR_CVAR_OFI_SKIP_IPV6=0")
                        .run(Talk::allToAll)
                        .said())
                .contains("provider: tcp\n");
    }

    @Test
    void onlyNodeRootsPublishWhenAsked() throws Exception {
        assertThat(new Crew("MPIR_CVAR_CH4_ROOTS_ONLY_PMI=1", 0, 1, 0, 1, 1).run(Talk::allToAll).store)
                .containsOnlyKeys("choice", "card-0", "card-1");
    }

    @Test
    void namedVectorSparesOtherRanksTheExchangeOrFallsBack() throws Exception {
        assertThat(new Crew("WEFT_JOB_NAMED_AV=1 PROVIDER=shm", 0, 0, 0)
                        .run(Talk::allToAll)
                        .spy
                        .calls("get card-2"))
                .hasSize(1);
        Crew without = new Crew("WEFT_JOB_NAMED_AV=1", 0, 0, 0).run(Talk::allToAll);
        assertThat(without.spy.calls("get card-2")).hasSize(2);
        assertThat(without.said()).contains("each rank fills its own");
    }
}
