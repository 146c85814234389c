package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.Hints;
import dev.weft.api.Progress;
import dev.weft.api.Registry;
import dev.weft.api.Threading;
import dev.weft.conformance.Lab;
import dev.weft.embed.Weft;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;

/** Felix, as the tests of this JVM share it, and the ways in which they ask it for endpoints. */
final class Platform {
    static final Path ROOT = Path.of("../..").toAbsolutePath().normalize();

    private static Weft whole;
    private static Weft withoutFragments;

    private Platform() {}

    static synchronized Weft weft() {
        if (whole == null) {
            whole = startForGood(Weft.defaultBundles());
        }
        return whole;
    }

    static Registry registry() {
        return weft().registry();
    }

    static synchronized Registry registryWithoutFragments() {
        if (withoutFragments == null) {
            withoutFragments = startForGood(bundles(name -> !name.contains("-native-")));
        }
        return withoutFragments.registry();
    }

    static List<Path> bundles(Predicate<String> fileName) {
        return Weft.defaultBundles().stream()
                .filter(jar -> fileName.test(jar.getFileName().toString()))
                .toList();
    }

    static boolean hasFragments() {
        return !bundles(name -> name.contains("-native-")).isEmpty();
    }

    static Hints.Builder defaults(String provider) {
        return Hints.builder().provider(provider).localHost("127.0.0.1");
    }

    static Hints.Builder fastest(String provider) {
        return defaults(provider).threading(Threading.DOMAIN).progress(Progress.MANUAL);
    }

    static Lab lab(String provider) {
        return new Lab(registry(), () -> defaults(provider));
    }

    /** Skips a test for want of something that is optional here, but that CI installs. */
    static void require(boolean present, String what) {
        if (System.getenv("WEFT_FULL_TESTS") != null) {
            assertThat(present).as(what).isTrue();
        }
        assumeTrue(present, "this test needs " + what);
    }

    private static Weft startForGood(List<Path> bundles) {
        Weft weft = Weft.start(bundles);
        Runtime.getRuntime().addShutdownHook(new Thread(weft::close));
        return weft;
    }
}
