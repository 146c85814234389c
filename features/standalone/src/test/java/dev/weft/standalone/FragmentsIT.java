package dev.weft.standalone;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.jar.JarFile;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The native fragments of both processors, in stock Felix and Equinox. */
@Timeout(120)
class FragmentsIT {
    private static final String CROSS_COMPILER = "aarch64-linux-gnu-gcc";

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({"felix, x86-64", "felix, aarch64", "equinox, x86-64", "equinox, aarch64", "felix, riscv64"})
    void exactlyTheFragmentsOfTheProcessorResolveEachToItsOwnHost(String framework, String processor) throws Exception {
        requireAarch64Fragments();
        List<String> expected = fragments(processor).stream()
                .map(jar -> "dev.weft.%s.linux-%s in dev.weft.%1$s".formatted(hostOf(jar), processor))
                .toList();

        assertThat(inStock(framework, List.of("-Dprocessor=" + processor)))
                .containsExactlyInAnyOrderElementsOf(expected);
    }

    @ParameterizedTest
    @ValueSource(strings = {"felix", "equinox"})
    void missingLibraryIsUnavailableWithItsCause(String framework) throws Exception {
        Path absent = folder.resolve("absent.so");
        assertThat(inStock(framework, List.of("-Dweft.ucx.library=" + absent), "ucx"))
                .contains("ucx: -Dweft.ucx.library names " + absent + ", which does not exist");
    }

    @Test
    void eachAarch64FragmentWorksUnderEmulation() throws Exception {
        requireAarch64Fragments();
        Platform.require(!CLibrary.output("qemu-aarch64", "--version").isEmpty(), "qemu-user");
        String program = folder.resolve("call_fragment").toString();
        assertThat(CLibrary.output(CROSS_COMPILER, "-Wall", "-Werror", "-o", program, "src/test/c/call_fragment.c"))
                .isEmpty();

        for (Path jar : fragments("aarch64")) {
            String host = hostOf(jar);
            Path library = folder.resolve("libweft_" + host + ".so");
            try (JarFile file = new JarFile(jar.toFile())) {
                Files.copy(file.getInputStream(file.getEntry("linux-aarch64/" + library.getFileName())), library);
            }
            assertThat(CLibrary.output(
                            "qemu-aarch64", "-L", "/usr/aarch64-linux-gnu", program, host, library.toString()))
                    .containsExactly(host + " works");
        }
    }

    private static void requireAarch64Fragments() throws Exception {
        Platform.require(!CLibrary.output(CROSS_COMPILER, "--version").isEmpty(), CROSS_COMPILER);
        try (Stream<Path> modules = Files.list(Platform.ROOT.resolve("native-fragments"))) {
            assertThat(fragments("aarch64").stream().map(FragmentsIT::hostOf))
                    .isNotEmpty()
                    .containsExactlyInAnyOrderElementsOf(
                            modules.filter(module -> Files.exists(module.resolve("src/main/c")))
                                    .map(module -> module.getFileName().toString())
                                    .toList());
        }
    }

    private static List<Path> fragments(String processor) {
        return Platform.bundles(name -> name.endsWith("-linux-" + processor + ".jar"));
    }

    private static String hostOf(Path fragment) {
        return fragment.getFileName().toString().replaceAll("weft-(.*)-native-.*", "$1");
    }

    /** Runs {@link StockMain} with nothing on the class path but the framework and Weft's API. */
    private List<String> inStock(String framework, List<String> options, Object... providers) throws Exception {
        ProcessBuilder command = Child.java(StockMain.class, options, providers);
        try (Stream<Path> lib = Files.list(Path.of("target/weft/lib"))) {
            Stream<String> jars = lib.map(Path::toString)
                    .filter(jar -> jar.contains("weft-api") || (framework.equals("felix") && jar.contains("felix")));
            String others = "target/test-classes" + (framework.equals("equinox") ? ":target/equinox/*" : "");
            command.command().set(command.command().indexOf("-cp") + 1, jars.collect(joining(":", "", ":" + others)));
        }
        command.command().add(1, "-Dstorage=" + folder);
        Child.Exit exit = Command.run(command);
        assertThat(exit.status()).as("%s", exit).isZero();
        return exit.lines();
    }
}
