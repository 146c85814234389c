package dev.weft.standalone;

import static dev.weft.standalone.Talk.random;
import static dev.weft.standalone.Talk.succeed;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.job.Job;
import dev.weft.job.Messages;
import dev.weft.job.Operation;
import dev.weft.job.Ports;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that meet at a port. */
class JobPortsIT {
    private final CompletableFuture<String> port = new CompletableFuture<>();

    private static Future<Crew> inBackground(Crew crew, Crew.Work work) {
        FutureTask<Crew> task = new FutureTask<>(() -> crew.run(work));
        Thread.ofPlatform().daemon().start(task);
        return task;
    }

    private static byte[] self(Job job) {
        return job.ports().describe(new int[] {0});
    }

    @ParameterizedTest
    @ValueSource(strings = {"MPIR_CVAR_CH4_NUM_VCIS=2", "PROVIDER=minimal", "PROVIDER=tcp _ENABLE_AM=0"})
    void parentOutlastsItsChildsGoodbye(String settings) throws Exception {
        CountDownLatch parentCloses = new CountDownLatch(1);
        Future<Crew> parent = inBackground(new Crew(settings, 0), job -> {
            port.complete(job.ports().open());
            int child = job.ports()
                    .join(job.ports().accept(port.get(), self(job)), true)
                    .processes()[0];
            assertThat(List.of(child, job.node(child))).containsExactly(1, -1);
            job.ports().accept(port.get(), new byte[40_000]);
            succeed(job, job.messages().send(random(70_000, 1), 0, 70_000, child, 1, 0, 0, Messages.SYNCHRONOUS));
            parentCloses.countDown();
        });
        new Crew(settings, 0).run(job -> {
            byte[] theirs = job.ports().connect(port.get(), self(job));
            Ports.Connection connection = job.ports().join(theirs, false);
            assertThat(job.ports().admit(theirs)).isEqualTo(connection.processes());
            assertThat(job.ports().connect(port.get(), new byte[0])).hasSize(40_000);
            MemorySegment in = random(70_000, 2);
            succeed(job, job.messages().receive(in, 0, 70_000, 1, 1, 0, 0));
            assertThat(in.mismatch(random(70_000, 1))).isEqualTo(-1);
            while (!parentCloses.await(1, TimeUnit.MILLISECONDS)) {
                job.progress();
            }
            assertThatThrownBy(() -> parent.get(200, TimeUnit.MILLISECONDS)).isInstanceOf(TimeoutException.class);
            connection.disconnect();
            parent.get();
        });
    }

    @ParameterizedTest
    @ValueSource(strings = {"PROVIDER=shm", "PROVIDER=shm _EAGER_MAX_MSG_SIZE=1024"})
    void synchronousSendFailsWhenTheOtherJobHasGone(String settings) throws Exception {
        Future<Crew> parent = inBackground(new Crew(settings, 0), job -> {
            port.complete(job.ports().open());
            int child = job.ports().admit(job.ports().accept(port.get(), self(job)))[0];
            Operation send = job.messages().send(random(2000, 1), 0, 2000, child, 0, 0, 0, Messages.SYNCHRONOUS);
            job.await(send);
            assertThat(send.error().code()).isEqualTo(ErrorCode.PEER_UNREACHABLE);
        });
        new Crew(settings, 0).run(job -> {
            int sender = job.ports().admit(job.ports().connect(port.get(), self(job)))[0];
            while (job.messages().probe(sender, 0, 0, 0) == null) {
                Thread.sleep(1);
            }
        });
        parent.get();
    }

    @Test
    void tableOfConnectionsGrows() throws Exception {
        Future<Crew> parent = inBackground(new Crew("PROVIDER=shm", 0), job -> {
            port.complete(job.ports().open());
            for (int child = 1; child <= 12; child++) {
                assertThat(job.ports()
                                .join(job.ports().accept(port.get(), self(job)), true)
                                .processes())
                        .containsExactly(child);
                succeed(job, job.messages().send(random(0, 0), 0, 0, child, 0, 0, 0, Messages.SYNCHRONOUS));
            }
        });
        for (int child = 1; child <= 12; child++) {
            new Crew("PROVIDER=shm", 0).run(job -> {
                job.ports().join(job.ports().connect(port.get(), self(job)), false);
                succeed(job, job.messages().receive(random(0, 0), 0, 0, 1, 0, 0, 0));
            });
        }
        parent.get();
    }

    @Test
    void closedPortWrongSecretAndOtherSettingsAreRefused() throws Exception {
        AtomicBoolean over = new AtomicBoolean();
        Future<Crew> owner = inBackground(new Crew("", 0), job -> {
            String name = job.ports().open();
            job.ports().close(name);
            port.complete(name);
            for (int idle = 0; !over.get(); ) {
                idle = job.pause(idle);
            }
        });
        try {
            new Crew("", 0).run(job -> {
                assertThatThrownBy(() -> job.ports().connect(port.get(), new byte[0]))
                        .hasMessage("the port is closed");
                assertThatThrownBy(() -> job.ports().connect("nonsense#secret", new byte[0]))
                        .hasMessage("'nonsense' is no port's name");
            });
            new Crew("", 0).run(job -> {
                String withOwnSecret =
                        port.get().replaceFirst("#.*", job.ports().open().replaceFirst(".*#", "#"));
                assertThatThrownBy(() -> job.ports().connect(withOwnSecret, new byte[0]))
                        .isInstanceOfSatisfying(
                                FabricException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.ACCESS));
            });
            new Crew("PROVIDER=minimal", 0)
                    .run(job -> assertThatThrownBy(() -> job.ports().connect(port.get(), new byte[0]))
                            .hasMessageContaining("does not run on"));
        } finally {
            over.set(true);
        }
        owner.get();
    }
}
