package dev.weft.job.core;

import dev.weft.api.Registry;
import dev.weft.job.Job;
import dev.weft.job.Jobs;
import dev.weft.job.TransportComponent;
import dev.weft.job.Variables;
import dev.weft.job.launch.Launch;
import dev.weft.job.launch.Launches;
import java.util.List;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.service.component.annotations.ReferenceCardinality;
import org.osgi.service.component.annotations.ReferencePolicy;

/** Starts jobs for bundles, with the components that are published at that moment. */
@Component
public final class JobService implements Jobs {
    private final Registry registry;

    @Reference(cardinality = ReferenceCardinality.MULTIPLE, policy = ReferencePolicy.DYNAMIC)
    private volatile List<TransportComponent> components = List.of();

    @Activate
    public JobService(@Reference Registry registry) {
        this.registry = registry;
    }

    @Override
    public Job start(boolean threadSafe) {
        Variables variables = new Variables(System.getenv());
        Launch launch = Launches.join(variables);
        try {
            return new Startup(launch, variables, registry, threadSafe).start(components, () -> {});
        } catch (RuntimeException e) {
            if (launch.size() > 1) { // the framework would run on, and the other ranks wait for ever
                System.err.println("weft: rank " + launch.rank() + " cannot start: " + Startup.printable(e.toString()));
                launch.abort(1);
            }
            throw e;
        }
    }
}
