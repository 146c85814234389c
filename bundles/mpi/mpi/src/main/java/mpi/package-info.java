/**
 * MPI for Java, with the names and signatures of Open MPI 5's bindings. Start at {@link mpi.MPI}.
 *
 * <p>A buffer is an array of primitives, a {@link java.nio.Buffer} or a {@link java.lang.foreign.MemorySegment}, in
 * blocking and non-blocking calls alike. Its data starts at index 0, whatever its position and limit; {@code MPI.slice}
 * gives a later start. Methods that have no comment do what the MPI standard says of the call with their name.
 */
@Export
@NullMarked
@Version("0.1.0")
package mpi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
