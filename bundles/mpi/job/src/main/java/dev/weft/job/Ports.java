package dev.weft.job;

import dev.weft.api.FabricException;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Connections between jobs. The roots of two groups meet at a port and swap greetings, which should hold their groups'
 * {@linkplain #describe descriptions}. Each root passes the other's on to its group, and every member calls {@link #join}.
 * It must have done so before the other side sends to it, so end with a barrier across the two.
 *
 * <p>Port names and descriptions hold secrets that admit whoever has them.
 */
@ProviderType
public interface Ports {
    /** Opens a port, and returns its name, which has no white space. */
    String open();

    /** Turns away those that wait at the port, and those that come later. */
    void close(String port);

    /** Waits for the next caller at one of this process's ports, gives it the greeting and returns the caller's. */
    byte[] accept(String port, byte[] greeting);

    /**
     * Waits until the port's owner accepts, and returns its greeting.
     *
     * @throws FabricException if the port is closed or cannot be reached
     */
    byte[] connect(String port, byte[] greeting);

    /** Has {@link #accept} and {@link #connect} run this again and again while they wait. */
    void whileWaiting(Runnable work);

    /** What any other process needs to reach these. */
    byte[] describe(int[] processes);

    /** The numbers of the described processes. Those that are new are added, with no goodbye owed. */
    int[] admit(byte[] description);

    /**
     * Admits the other group, and records a connection with each of its members, who must do the same.
     *
     * @param parent true on the side that accepted, which at its end waits for the other side's goodbye
     */
    Connection join(byte[] description, boolean parent);

    /** One process's ties to the members of another group. */
    @ProviderType
    interface Connection {
        int[] processes();

        /** A child says goodbye now, and a parent will no longer send. Closing the job does this for those that are left. */
        void disconnect();
    }
}
