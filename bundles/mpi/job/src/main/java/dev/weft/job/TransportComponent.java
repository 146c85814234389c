package dev.weft.job;

import dev.weft.api.Registry;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A way to run a job's traffic, as Open MPI's MTL components are. Publish one as an OSGi service, or to the {@link
 * java.util.ServiceLoader} of a plain program.
 *
 * <p>A job registers every component. Then, from the highest priority down, it opens, queries and initialises one, and
 * closes it again if any of that fails. So a component that loses by priority never loads its library.
 */
@ConsumerType
public interface TransportComponent {
    /** As in {@code OMPI_MCA_mtl=NAME} and {@code OMPI_MCA_mtl_NAME_priority}. */
    String name();

    /** Reads the component's parameters, and touches no device. */
    Registered register(Situation situation);

    /**
     * What a component can know of the job.
     *
     * @param localHost the address to listen on, if the job has been given one
     * @param say prints a line for the user
     */
    record Situation(
            Registry registry,
            Variables variables,
            int size,
            @Nullable String localHost,
            Consumer<String> say) {}

    /** A component's state in one job. */
    @ConsumerType
    interface Registered extends AutoCloseable {
        int priority();

        /** Returns false, quietly, if there is no device. */
        boolean open();

        /** Whether the component wants this job. */
        boolean query();

        Plan init();

        /** Called once if {@link #open} was: when the component is passed over, or the job ends. */
        @Override
        void close();
    }

    /**
     * How a component runs a job.
     *
     * @param provider a provider, or the capability set {@code default} or {@code minimal}
     * @param orAnother whether another provider may stand in
     * @param tagBits the most that a tag may have, up to 31
     * @param bulkConnect whether all ranks connect at the start, and not at their first message
     * @param bulkDisconnect whether all connections end at once, and not one after the other
     */
    record Plan(String provider, boolean orAnother, int tagBits, boolean bulkConnect, boolean bulkDisconnect) {}
}
