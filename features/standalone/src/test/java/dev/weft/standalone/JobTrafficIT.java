package dev.weft.standalone;

import static dev.weft.job.Messages.ANY;
import static dev.weft.job.Messages.STANDARD;
import static dev.weft.job.Messages.SYNCHRONOUS;
import static dev.weft.standalone.Talk.bytes;
import static dev.weft.standalone.Talk.random;
import static dev.weft.standalone.Talk.receive;
import static dev.weft.standalone.Talk.send;
import static dev.weft.standalone.Talk.succeed;
import static dev.weft.standalone.Talk.swap;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import dev.weft.api.ErrorCode;
import dev.weft.job.Access;
import dev.weft.job.Job;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The same messages and remote memory under each protocol. */
class JobTrafficIT {
    private static final int[] SIZES = {0, 8, 1000, 1001, 4097, 16_328, 16_329, 300_000};

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "PROVIDER=minimal",
                "PROVIDER=default _EAGER_MAX_MSG_SIZE=1000",
                "_ENABLE_TAGGED=0 _NUM_AM_BUFFERS=1 _MAX_NUM_PACK_BUFFERS=2",
                "PROVIDER=tcp _ENABLE_AM=0 _EAGER_MAX_MSG_SIZE=1000",
                "PROVIDER=shm MPIR_CVAR_CH4_NUM_VCIS=2 _MAX_RMA_SEP_CTX=1 _ENABLE_MR_PROV_KEY=0 _ENABLE_MR_VIRT_ADDRESS=1",
                "PROVIDER=udp;ofi_rxd _ENABLE_TAGGED=0 _ENABLE_ATOMICS=0",
                "PROVIDER=tcp;ofi_rxm _ENABLE_SHARED_CONTEXTS=1"
            })
    void everyProtocolKeepsTheSamePromises(String settings) throws Exception {
        Crew crew = new Crew(settings).run(job -> {
            for (Consumer<Job> scenario : List.<Consumer<Job>>of(
                    Talk::allToAll,
                    JobTrafficIT::order,
                    JobTrafficIT::synchronous,
                    JobTrafficIT::probes,
                    JobTrafficIT::endings,
                    JobTrafficIT::blocks,
                    JobTrafficIT::flood,
                    JobTrafficIT::memory)) {
                scenario.accept(job);
                swap(job);
            }
        });
        assertThat(crew.said()).doesNotContain("skips");
    }

    @ParameterizedTest
    @ValueSource(strings = {"MPIR_CVAR_CH4_NUM_VCIS=2", "PROVIDER=minimal"})
    void threadsShareAJob(String settings) throws Exception {
        Crew crew = new Crew(settings);
        crew.threadSafe = true;
        crew.run(job -> {
            List<Future<?>> done = new ArrayList<>();
            try (ExecutorService threads = Executors.newCachedThreadPool()) {
                IntStream.range(0, 4)
                        .forEach(context -> done.add(threads.submit(() -> {
                            int other = 1 - job.rank();
                            for (int i = 0; i < 100; i++) {
                                MemorySegment in = random(64, -1);
                                Operation out = job.messages()
                                        .send(random(64, i + context), 0, 64, other, context, job.rank(), 0, i % 2);
                                succeed(job, job.messages().receive(in, 0, 64, other, context, other, 0))
                                        .release();
                                succeed(job, out).release();
                                assertThat(bytes(in)).isEqualTo(bytes(random(64, i + context)));
                            }
                        })));
            }
            for (Future<?> each : done) {
                each.get();
            }
        });
    }

    @Test
    void closingDeliversWhatWasReleasedUnderWay() throws Exception {
        MemorySegment in = random(3 << 20, 1);
        new Crew("")
                .run(job -> (job.rank() == 0 ? send(job, random(3 << 20, 2), 1, 0, STANDARD) : receive(job, in, 0, 0))
                        .release());
        assertThat(in.mismatch(random(3 << 20, 2))).isEqualTo(-1);
    }

    @Test
    void misuseNamesTheValue() throws Exception {
        new Crew("_TAG_BITS=20", 0).run(job -> {
            MemorySegment buffer = random(8, 0);
            assertThatThrownBy(() -> send(job, buffer, 1, 0, STANDARD)).hasMessage("process 1 is not between 0 and 0");
            assertThatThrownBy(() -> send(job, buffer, 0, 1 << 20, STANDARD))
                    .hasMessage("tag 1048576 is not between 0 and 1048575");
            assertThatThrownBy(() -> receive(job, buffer, 0, -2)).hasMessageStartingWith("tag -2 ");
            assertThatThrownBy(() -> job.messages().probe(0, 65_536, 0, 0)).hasMessageStartingWith("context 65536 ");
            assertThatThrownBy(() -> job.messages().send(buffer, 4, 8, 0, 0, 0, 0, SYNCHRONOUS))
                    .isInstanceOf(IndexOutOfBoundsException.class);
            Operation sent = succeed(job, send(job, buffer, 0, job.messages().largestTag(), STANDARD));
            assertThat(succeed(job, receive(job, buffer, ANY, ANY)).tag()).isEqualTo(1_048_575);
            sent.release();
            assertThatThrownBy(sent::release).isInstanceOf(IllegalStateException.class);
        });
    }

    private static void order(Job job) {
        List<Operation> sends = IntStream.of(SIZES)
                .mapToObj(size -> send(job, random(size, size), 1 - job.rank(), 5, size % 2))
                .toList();
        List<MemorySegment> buffers =
                IntStream.of(SIZES).mapToObj(_ -> random(300_000, -1)).toList();
        List<Operation> receives =
                buffers.stream().map(buffer -> receive(job, buffer, ANY, 5)).toList();
        for (int i = 0; i < SIZES.length; i++) {
            Operation done = succeed(job, receives.get(i));
            assertThat(done.source()).isEqualTo(1 - job.rank());
            assertThat(buffers.get(i).asSlice(0, done.length()).mismatch(random(SIZES[i], SIZES[i])))
                    .isEqualTo(-1);
        }
        sends.forEach(each -> succeed(job, each).release());
    }

    private static void synchronous(Job job) {
        Operation first = send(job, random(8, 0), 1 - job.rank(), 1, SYNCHRONOUS);
        Operation second = send(job, random(8, 0), 1 - job.rank(), 2, SYNCHRONOUS);
        succeed(job, receive(job, random(8, 0), 1 - job.rank(), 2));
        succeed(job, second);
        assertThat(first.isDone()).isFalse();
        swap(job);
        succeed(job, receive(job, random(8, 0), 1 - job.rank(), 1));
        succeed(job, first);
    }

    private static void probes(Job job) {
        Messages messages = job.messages();
        int other = 1 - job.rank();
        assertThat(messages.probe(ANY, 0, ANY, 3)).isNull();
        swap(job);
        for (int size : new int[] {8, 70_000}) {
            Operation first = send(job, random(size, 1), other, 3, SYNCHRONOUS);
            Operation second = send(job, random(size + 1, 2), other, 3, STANDARD);
            Operation seen;
            while ((seen = messages.probe(other, 0, other, ANY)) == null) {
                job.pause(Short.MAX_VALUE);
            }
            assertThat(List.of(seen.length(), seen.source(), seen.tag())).isEqualTo(List.of((long) size, other, 3));
            seen.release();
            Operation claimed = messages.claim(ANY, 0, ANY, 3);
            MemorySegment in = random(size + 1, -1);
            assertThat(succeed(job, receive(job, in, other, 3)).length()).isEqualTo(size + 1);
            assertThat(claimed.length()).isEqualTo(size);
            messages.receiveClaimed(claimed, in, 0, size);
            succeed(job, claimed).release();
            assertThat(in.asSlice(0, size).mismatch(random(size, 1))).isEqualTo(-1);
            succeed(job, first);
            succeed(job, second);
        }
    }

    private static void endings(Job job) {
        Operation unmatched = receive(job, random(8, 0), ANY, 4);
        job.messages().cancel(unmatched);
        job.await(unmatched);
        assertThat(unmatched.error().code()).isEqualTo(ErrorCode.CANCELLED);
        unmatched.release();
        swap(job);
        for (int size : new int[] {100, 70_000}) {
            Operation out = send(job, random(size, 1), 1 - job.rank(), 4, SYNCHRONOUS);
            MemorySegment in = random(10, -1);
            Operation cut = receive(job, in, ANY, ANY);
            job.await(cut);
            assertThat(List.of(cut.error().code(), cut.length(), cut.tag()))
                    .isEqualTo(List.of(ErrorCode.TRUNCATED, 10L, 4));
            assertThat(bytes(in)).isEqualTo(bytes(random(size, 1).asSlice(0, 10)));
            succeed(job, out);
        }
    }

    private static void blocks(Job job) {
        byte[] in = new byte[8];
        int other = 1 - job.rank();
        Operation out = job.messages()
                .send(
                        MemorySegment.ofArray(new byte[] {1, 2, 3, 4, 5, 6}),
                        new long[] {4, 2, 1, 0, 0, 2},
                        other,
                        0,
                        job.rank(),
                        6,
                        STANDARD);
        succeed(job, job.messages().receive(MemorySegment.ofArray(in), new long[] {1, 1, 3, 4}, other, 0, other, 6));
        assertThat(in).containsExactly(0, 5, 0, 6, 1, 2, 0, 0);
        succeed(job, out);
    }

    /** More than the transport takes at once, and all before their receives. */
    private static void flood(Job job) {
        for (int i = 0; i < 3000; i++) {
            send(job, MemorySegment.ofArray(new int[] {i}), 1 - job.rank(), 7, STANDARD)
                    .release();
        }
        swap(job);
        int[] in = new int[1];
        for (int i = 0; i < 3000; i++) {
            succeed(job, receive(job, MemorySegment.ofArray(in), 1 - job.rank(), 7))
                    .release();
            assertThat(in[0]).isEqualTo(i);
        }
    }

    private static void memory(Job job) {
        int other = 1 - job.rank();
        MemorySegment own = Arena.ofAuto().allocate(100_000, Long.BYTES);
        long[] at = Talk.expose(job, own);
        Access access = job.openAccess();
        MemorySegment ones =
                MemorySegment.ofArray(LongStream.generate(() -> 1).limit(5000).toArray());
        long[] before = new long[5000];
        access.atomic(AtomicOperation.SUM, AtomicType.INT64, 5000, ones, 0, null, 0, other, at[0], at[1])
                .release();
        succeed(
                job,
                access.atomic(
                        AtomicOperation.SUM,
                        AtomicType.INT64,
                        5000,
                        ones,
                        0,
                        MemorySegment.ofArray(before),
                        0,
                        other,
                        at[0],
                        at[1]));
        assertThat(before).containsOnly(1);
        MemorySegment pair = MemorySegment.ofArray(new long[] {9, 2});
        succeed(
                job,
                access.compareAndSwap(
                        AtomicType.INT64, pair, 0, pair, 8, MemorySegment.ofArray(before), 0, other, at[0] + 8, at[1]));
        succeed(job, access.get(MemorySegment.ofArray(before), 8, new long[] {8, 8, 0, 8}, other, at[0], at[1]));
        assertThat(before).startsWith(2, 9, 2, 1);
        succeed(job, access.put(random(100_000, other), 0, 100_000, other, at[0], at[1]));
        MemorySegment back = random(100_000, -1);
        succeed(job, access.get(back, 0, 100_000, other, at[0], at[1]));
        assertThat(back.mismatch(random(100_000, other))).isEqualTo(-1);
        assertThat(access.outstanding(ANY)).isZero();
        assertThat(access.takeError()).isNull();
        access.close();
    }
}
