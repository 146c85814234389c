package dev.weft.standalone;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the dependencies between bundles to one direction. */
class DependencyRulesTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .importPackages("dev.weft", "mpi");

    /** The JDK's base, and annotations that only tools read. */
    private static final List<String> EVERYWHERE =
            List.of("java..", "javax.crypto..", "org.jspecify..", "org.osgi.annotation..");

    private static final List<String> PROVIDER = List.of(
            "dev.weft.api",
            "dev.weft.spi",
            "dev.weft.engine",
            "dev.weft.engine.files",
            "dev.weft.engine.net",
            "dev.weft.engine.system",
            "jdk.net",
            "org.osgi.service.component.annotations");

    private static final List<String> HOOK = List.of(
            "dev.weft.api",
            "dev.weft.spi",
            "org.osgi.service.component.annotations",
            "jdk.jfr..",
            "com.sun.management",
            "javax.management..",
            "com.google.gson..",
            "org.HdrHistogram");

    private static final List<String> TOOL = List.of(
            "dev.weft.api",
            "dev.weft.control",
            "org.osgi..",
            "org.apache.felix..",
            "javax..",
            "jakarta..",
            "com.google.gson..");

    private static final Map<String, List<String>> MAY_USE = Map.ofEntries(
            Map.entry("api", List.of()),
            Map.entry("spi", List.of("dev.weft.api", "com.sun.jna")),
            Map.entry("engine", List.of("dev.weft.api", "dev.weft.spi")),
            Map.entry(
                    "registry",
                    List.of(
                            "dev.weft.api",
                            "dev.weft.spi",
                            "dev.weft.engine.domain",
                            "org.osgi..",
                            "org.apache.felix.fileinstall",
                            "com.sun.security.auth.module")),
            Map.entry("embed", List.of("dev.weft.api", "org.osgi..", "org.apache.felix.framework..")),
            Map.entry("job", List.of("dev.weft.api", "dev.weft.embed", "org.osgi.service.component.annotations")),
            Map.entry("messenger", List.of("dev.weft.api", "dev.weft.embed")),
            Map.entry("metatype", TOOL),
            Map.entry("shm", PROVIDER),
            Map.entry("tcp", PROVIDER),
            Map.entry("udp", PROVIDER),
            Map.entry("libfabric", PROVIDER),
            Map.entry("ucx", PROVIDER),
            Map.entry("coll", PROVIDER),
            Map.entry("rxm", PROVIDER),
            Map.entry("rxd", PROVIDER),
            Map.entry("link", PROVIDER),
            Map.entry("noop", HOOK),
            Map.entry("perf", HOOK),
            Map.entry("profile", HOOK),
            Map.entry("trace", HOOK),
            Map.entry("debug", HOOK),
            Map.entry(
                    "control",
                    Stream.concat(TOOL.stream(), Stream.of("dev.weft.spi", "jdk.net", "com.sun.security.auth.module"))
                            .toList()),
            Map.entry("shell", TOOL),
            Map.entry("console", TOOL),
            Map.entry(
                    "cli",
                    List.of(
                            "dev.weft.api",
                            "dev.weft.embed",
                            "dev.weft.control",
                            "picocli",
                            "javax.lang.model..",
                            "javax.tools",
                            "com.sun.source..",
                            "com.google.gson..",
                            "mpi",
                            "org.HdrHistogram",
                            "com.sun.management")),
            Map.entry("conformance", List.of("dev.weft.api", "org.junit..", "org.assertj..")));

    static Set<String> bundles() {
        return PRODUCT.stream()
                .map(JavaClass::getPackageName)
                .filter(name -> name.startsWith("dev.weft."))
                .map(name -> name.split("\\.", -1)[2])
                .collect(Collectors.toCollection(TreeSet::new));
    }

    @ParameterizedTest
    @MethodSource("bundles")
    void bundleUsesOnlyWhatLiesBelowIt(String bundle) {
        assertThat(MAY_USE).as("the rules").containsKey(bundle);
        String own = "dev.weft." + bundle + "..";
        String[] allowed = Stream.of(List.of(own), EVERYWHERE, MAY_USE.get(bundle))
                .flatMap(List::stream)
                .toArray(String[]::new);

        classes()
                .that()
                .resideInAPackage(own)
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(allowed)
                .check(PRODUCT);
    }

    @Test
    void mpiUsesOnlyTheApiAndJobs() {
        classes()
                .that()
                .resideInAPackage("mpi")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(Stream.concat(EVERYWHERE.stream(), Stream.of("mpi", "dev.weft.api", "dev.weft.job"))
                        .toArray(String[]::new))
                .check(PRODUCT);
    }

    @Test
    void onlyFragmentCallsJna() {
        noClasses()
                .that()
                .doNotHaveSimpleName("Fragment")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("com.sun.jna..")
                .check(PRODUCT);
    }
}
