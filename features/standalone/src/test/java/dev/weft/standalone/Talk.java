package dev.weft.standalone;

import static dev.weft.job.Messages.ANY;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.job.Exposure;
import dev.weft.job.Job;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Random;

/** Short ways to use a job in a test. A rank is its process, and the context is 0. */
final class Talk {
    private Talk() {}

    static MemorySegment random(int size, long seed) {
        byte[] bytes = new byte[size];
        new Random(seed).nextBytes(bytes);
        return Arena.ofAuto().allocate(size, Long.BYTES).copyFrom(MemorySegment.ofArray(bytes));
    }

    static byte[] bytes(MemorySegment memory) {
        return memory.toArray(JAVA_BYTE);
    }

    static Operation send(Job job, MemorySegment buffer, int to, int tag, int mode) {
        return job.messages().send(buffer, 0, buffer.byteSize(), to, 0, job.rank(), tag, mode);
    }

    static Operation receive(Job job, MemorySegment buffer, int from, int tag) {
        return job.messages().receive(buffer, 0, buffer.byteSize(), from, 0, from, tag);
    }

    static Operation succeed(Job job, Operation operation) {
        job.await(operation);
        assertThat(operation.error()).isNull();
        return operation;
    }

    /** Swaps numbers with the other of two ranks, which is also a barrier. */
    static long[] swap(Job job, long... numbers) {
        long[] theirs = new long[numbers.length];
        Operation in = receive(job, MemorySegment.ofArray(theirs), 1 - job.rank(), 999);
        succeed(job, send(job, MemorySegment.ofArray(numbers), 1 - job.rank(), 999, Messages.STANDARD))
                .release();
        succeed(job, in).release();
        return theirs;
    }

    /** Exposes the memory, and returns the address and key of the other rank's. */
    static long[] expose(Job job, MemorySegment memory) {
        Exposure exposure = job.expose(memory);
        return swap(job, exposure.address(), exposure.key());
    }

    /** Each rank sends to each, itself too, in several contexts. */
    static void allToAll(Job job) {
        Messages messages = job.messages();
        for (int context = 0; context < 4; context++) {
            int size = context == 3 ? 50_000 : 8;
            for (int to = 0; to < job.size(); to++) {
                messages.send(
                                random(size, 100L * job.rank() + to),
                                0,
                                size,
                                to,
                                context,
                                job.rank(),
                                to,
                                Messages.STANDARD)
                        .release();
            }
            for (int from = 0; from < job.size(); from++) {
                MemorySegment in = random(size, -1);
                Operation done = succeed(job, messages.receive(in, 0, size, from, context, from, ANY));
                assertThat(List.of(done.source(), done.tag())).containsExactly(from, job.rank());
                assertThat(bytes(in)).isEqualTo(bytes(random(size, 100L * from + job.rank())));
            }
        }
    }
}
