import dev.weft.job.Job;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** A job of one rank, which the weft script runs once for each build to record what the JVM loads. */
final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) {
        Job job = Job.start(false);
        for (int size : new int[] {8, 1 << 20}) {
            MemorySegment in = Arena.ofAuto().allocate(size);
            MemorySegment out = MemorySegment.ofArray(new byte[size]);
            Operation receive = job.messages().receive(in, 0, size, 0, 0, 0, 0);
            job.await(job.messages().send(out, 0, size, 0, 0, 0, 0, Messages.SYNCHRONOUS));
            job.await(receive);
        }
        job.finish();
    }
}
