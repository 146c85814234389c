package mpi;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * Published port names, as files that only their owner can read. A name from the same job is found first, so jobs that run
 * side by side do not cross.
 */
final class Names {
    private static final String FOLDER_VARIABLE = "MPIR_CVAR_NAMESERV_FILE_PUBDIR";

    private final Session session;
    private final Set<Path> published = ConcurrentHashMap.newKeySet();

    Names(Session session) {
        this.session = session;
    }

    void publish(String service, String port) throws MPIException {
        Path file = ownFile(service);
        if (Files.exists(file)) {
            throw new MPIException(MPI.ERR_SERVICE, "service " + service + " is published already");
        }
        try {
            Path draft = Files.createTempFile(Files.createDirectories(folder()), "draft", ""); // for the owner alone
            Files.move(Files.writeString(draft, port), file, StandardCopyOption.ATOMIC_MOVE);
            published.add(file);
        } catch (IOException e) {
            throw new MPIException(MPI.ERR_SERVICE, "cannot publish in " + folder() + "; set " + FOLDER_VARIABLE, e);
        }
    }

    void unpublish(String service) throws MPIException {
        Path file = ownFile(service);
        published.remove(file);
        try {
            Files.delete(file);
        } catch (IOException e) {
            throw new MPIException(MPI.ERR_SERVICE, "this job has not published service " + service, e);
        }
    }

    /** Of other jobs' names, the latest wins, since an earlier one may be left from a job that was killed. */
    String lookup(String service) throws MPIException {
        Path own = ownFile(service);
        String prefix = digest(service.getBytes(UTF_8));
        try (Stream<Path> files = Files.list(folder())) {
            return Files.readString(
                    Files.exists(own)
                            ? own
                            : files.filter(file -> file.getFileName().toString().startsWith(prefix))
                                    .max(Comparator.comparingLong(
                                            file -> file.toFile().lastModified()))
                                    .orElse(own));
        } catch (IOException e) {
            throw new MPIException(MPI.ERR_NAME, "service " + service + " is not published in " + folder(), e);
        }
    }

    void withdrawAll() {
        published.forEach(file -> file.toFile().delete());
    }

    /** The job is known by its first rank's address. */
    private Path ownFile(String service) {
        return folder().resolve(digest(service.getBytes(UTF_8)) + "."
                + digest(session.job.ports().describe(new int[] {0})));
    }

    private static Path folder() {
        String named = System.getenv(FOLDER_VARIABLE);
        return named != null && !named.isBlank()
                ? Path.of(named)
                : Path.of(System.getProperty("user.home"), ".weft", "names");
    }

    private static String digest(byte[] bytes) {
        return UUID.nameUUIDFromBytes(bytes).toString();
    }
}
