package dev.weft.standalone;

import dev.weft.job.Job;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import java.lang.foreign.MemorySegment;
import java.util.concurrent.locks.LockSupport;

/** A rank that passes its number round a ring. The last rank may then misbehave, while the others wait for it. */
final class RankMain {
    private RankMain() {}

    public static void main(String[] arguments) throws Exception {
        Job job = Job.start(false);
        int[] in = new int[1];
        Operation receive = job.messages().receive(MemorySegment.ofArray(in), 0, 4, Messages.ANY, 0, Messages.ANY, 0);
        job.await(job.messages()
                .send(
                        MemorySegment.ofArray(new int[] {job.rank()}),
                        0,
                        4,
                        (job.rank() + 1) % job.size(),
                        0,
                        job.rank(),
                        0,
                        Messages.SYNCHRONOUS));
        job.await(receive);
        String deed = arguments.length == 0 ? "" : arguments[0];
        if (deed.isEmpty()) {
            System.out.println(
                    "rank %d of %d on node %d got %d".formatted(job.rank(), job.size(), job.node(job.rank()), in[0]));
            job.finish();
            return;
        }
        System.out.println(job.rank() + " is " + ProcessHandle.current().pid());
        if (job.rank() == job.size() - 1) {
            switch (deed) {
                case "abort" -> job.abort(7, "out of\033 luck");
                case "throw" -> {
                    Thread.ofPlatform().start(() -> LockSupport.parkNanos(Long.MAX_VALUE));
                    throw new IllegalStateException("out of luck");
                }
                case "orphan" -> {
                    System.out.println(new ProcessBuilder("sleep", "170")
                            .inheritIO()
                            .start()
                            .pid());
                    Runtime.getRuntime().halt(9);
                }
                case "die" -> Runtime.getRuntime().halt(9);
                case "leave" -> System.exit(0);
                default -> {}
            }
        }
        job.await(job.messages().receive(MemorySegment.ofArray(in), 0, 4, Messages.ANY, 0, Messages.ANY, 1));
    }
}
