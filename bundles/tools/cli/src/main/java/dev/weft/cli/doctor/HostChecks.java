package dev.weft.cli.doctor;

import dev.weft.api.Explanation;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.Registry;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The checks that need no second process. */
final class HostChecks {
    static final String NO_FRAGMENT = "running on the JDK alone";

    /** Eight processes that all talk to each other need 48 MB. */
    private static final long ENOUGH_SHARED = 48 << 20;

    private HostChecks() {}

    static Finding jdk() {
        String state = Runtime.version() + " in " + System.getProperty("java.home");
        List<String> missing = Stream.of("jdk.compiler", "jdk.jfr", "jdk.management", "jdk.net", "jdk.security.auth")
                .filter(module -> ModuleLayer.boot().findModule(module).isEmpty())
                .toList();
        return missing.isEmpty()
                ? Finding.ok("JDK", state)
                : Finding.fault("JDK", state + " lacks " + missing, "Set WEFT_JAVA_HOME to a whole JDK 25.");
    }

    /** Call this when shm has run. */
    static Finding fragments(Logs logs) {
        return logs.containing(NO_FRAGMENT)
                .map(
                        reason -> Finding.fault(
                                "native fragments",
                                reason,
                                reason.startsWith("no fragment")
                                        ? "Build Weft on Linux with a C compiler (cc) installed. Without them it is only slower."
                                        : "Name a folder that can be written and executed in: WEFT_JAVA_OPTS=-Djna.tmpdir=FOLDER"))
                .or(() -> logs.containing("from its fragment").map(loaded -> Finding.ok("native fragments", loaded)))
                .orElse(Finding.note("native fragments", "not tried, since shm did not run", ""));
    }

    static Finding sharedMemory(Registry registry) {
        File folder = new File(registry.parameters().stream()
                .filter(each -> each.name().equals("shm.directory"))
                .map(each -> each.value().isEmpty() ? each.defaultValue() : each.value())
                .findFirst()
                .orElse("/dev/shm"));
        String state = (folder.getUsableSpace() >> 20) + " MiB free in " + folder;
        String remedy = "Enlarge it (docker run --shm-size=1g), or name another tmpfs in FI_SHM_DIRECTORY.";
        if (!folder.isDirectory() || !folder.canWrite()) {
            return Finding.fault("shared memory", "cannot write to " + folder, "Name a tmpfs in FI_SHM_DIRECTORY.");
        }
        return folder.getUsableSpace() >= ENOUGH_SHARED
                ? Finding.ok("shared memory", state)
                : Finding.fault("shared memory", state + ", and each sender and receiver pair takes 852 KiB", remedy);
    }

    static Finding lockedMemory() throws IOException {
        Path limits = Path.of("/proc/self/limits");
        Matcher line = Pattern.compile("Max locked memory +(\\S+)")
                .matcher(Files.exists(limits) ? Files.readString(limits) : "");
        if (!line.find() || line.group(1).equals("unlimited")) {
            return Finding.ok("locked memory", "no limit");
        }
        String state = "limited to " + (Long.parseLong(line.group(1)) >> 10) + " KiB";
        String[] devices = new File("/sys/class/infiniband").list();
        return devices == null || devices.length == 0
                ? Finding.ok("locked memory", state + ", which matters only with RDMA devices")
                : Finding.fault(
                        "locked memory",
                        state + ", and RDMA devices lock what they use",
                        "Set memlock to unlimited in /etc/security/limits.conf, or LimitMEMLOCK=infinity for a service.");
    }

    static Finding interfaces(Registry registry) {
        Explanation found = registry.explain(Hints.builder().provider("tcp").build());
        List<String> names =
                found.offers().stream().map(Offer::domain).distinct().toList();
        if (names.isEmpty()) {
            return Finding.fault("interfaces", reasons(found), "Bring one up, or mend FI_TCP_IFACE or FI_PROVIDER.");
        }
        return names.stream().allMatch(name -> name.matches("lo\\d?"))
                ? Finding.note(
                        "interfaces",
                        "only loopback, so other hosts are out of reach",
                        "Bring one up, or name it in FI_TCP_IFACE.")
                : Finding.ok("interfaces", String.join(", ", names) + ", in the order of preference");
    }

    /** @param provider one that every build of the library has */
    static Finding library(Registry registry, String name, String provider, String debianPackage) {
        Explanation found = registry.explain(
                Hints.builder().provider(provider).endpointType(null).build());
        return found.offers().isEmpty()
                ? Finding.note(
                        name,
                        reasons(found),
                        "Only fabric hardware needs it. Install " + debianPackage + ", or name the library in FI_"
                                + name.toUpperCase(Locale.ROOT) + "_LIBRARY.")
                : Finding.ok(name, "loaded, and offers endpoints");
    }

    static Finding parameters(Registry registry) {
        List<String> problems = registry.parameters().stream()
                .flatMap(each -> Stream.ofNullable(each.problem()))
                .toList();
        return problems.isEmpty()
                ? Finding.ok("parameters", "all values are allowed")
                : Finding.fault(
                        "parameters", String.join("; ", problems), "weft info -e lists each with where it was set.");
    }

    private static String reasons(Explanation found) {
        return found.refusals().stream().map(Object::toString).distinct().collect(Collectors.joining("; "));
    }
}
