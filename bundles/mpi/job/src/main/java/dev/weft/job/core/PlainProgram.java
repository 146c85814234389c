package dev.weft.job.core;

import dev.weft.api.Registry;
import dev.weft.embed.Weft;
import dev.weft.job.Job;
import dev.weft.job.TransportComponent;
import dev.weft.job.Variables;
import dev.weft.job.launch.Launch;
import dev.weft.job.launch.Launches;
import dev.weft.job.select.MxmComponent;
import dev.weft.job.select.OfiComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** Starts a job, and a Weft for it, in a program that has this jar on its class path. */
public final class PlainProgram {
    /** Bundles can then publish components too. */
    private static final Map<String, String> EXPORTS = Map.of(
            "org.osgi.framework.system.packages.extra",
            Registry.class.getPackageName() + ";version=0.1.0," + Job.class.getPackageName() + ";version=0.1.0");

    private PlainProgram() {}

    public static Job start(boolean threadSafe) {
        Variables variables = new Variables(System.getenv());
        Launch launch = Launches.join(variables);
        Thread starter = Thread.currentThread();
        Thread.UncaughtExceptionHandler usual = starter.getUncaughtExceptionHandler();
        if (launch.size() > 1) {
            starter.setUncaughtExceptionHandler((thread, thrown) -> {
                usual.uncaughtException(thread, thrown);
                System.exit(1); // the program's other threads would keep this rank, and so the job, alive
            });
        }
        Weft weft = startWeft();
        try {
            List<TransportComponent> components = new ArrayList<>(List.of(new OfiComponent(), new MxmComponent()));
            ServiceLoader.load(TransportComponent.class).forEach(components::add);
            components.addAll(weft.services(TransportComponent.class));
            return new Startup(launch, variables, weft.registry(), threadSafe).start(components, () -> {
                starter.setUncaughtExceptionHandler(usual);
                weft.close();
            });
        } catch (RuntimeException e) {
            weft.close();
            throw e;
        }
    }

    /** Felix's threads take after the one that starts it, and must not keep a rank alive whose main method has thrown. */
    private static Weft startWeft() {
        try {
            return CompletableFuture.supplyAsync(
                            () -> Weft.start(Weft.defaultBundles(), EXPORTS),
                            task -> Thread.ofPlatform().daemon().start(task))
                    .join();
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }
}
