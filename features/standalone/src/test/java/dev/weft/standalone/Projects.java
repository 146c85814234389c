package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The projects of {@code examples}, built once outside the checkout. Their Maven repository has this build's artifacts, as
 * {@code install} would leave them, and nothing else of Weft.
 */
final class Projects {
    static final String VERSION = "0.1.0-SNAPSHOT";

    private static final Pattern ARTIFACT = Pattern.compile("\n  <artifactId>(.*)</artifactId>");
    private static Path folder;
    private static Child.Exit build;

    private Projects() {}

    static synchronized Child.Exit build() throws Exception {
        if (build == null) {
            folder = Files.createTempDirectory("weft-projects-");
            Runtime.getRuntime().addShutdownHook(new Thread(Projects::delete));
            publish();
            Path examples = Platform.ROOT.resolve("examples");
            assertThat(Command.run(new ProcessBuilder("cp", "-r", examples + "/.", folder.toString()))
                            .status())
                    .isZero();
            Files.writeString(folder.resolve("pom.xml"), """
                    <project><modelVersion>4.0.0</modelVersion>
                    <groupId>test</groupId><artifactId>all</artifactId><version>1</version><packaging>pom</packaging>
                    <modules>%s</modules></project>""".formatted(
                            Stream.of(examples.toFile().list())
                                    .map(name -> "<module>" + name + "</module>")
                                    .collect(Collectors.joining())));
            build = Command.run(new ProcessBuilder(
                            Platform.ROOT.resolve("mvnw").toString(),
                            "-B",
                            "--no-transfer-progress",
                            "-Dmaven.repo.local=" + folder.resolve("repository"),
                            "-Dmaven.repo.local.tail=" + System.getProperty("maven.repository"),
                            "-Dmaven.test.failure.ignore",
                            "verify")
                    .directory(folder.toFile()));
        }
        return build;
    }

    /** What a project has built, such as {@code jar("sizes-hook", "")}. */
    static Path jar(String project, String suffix) throws Exception {
        assertThat(build().status()).as(() -> String.join("\n", build.lines())).isZero();
        return folder.resolve(project + "/target/" + project + "-1.0.0" + suffix + ".jar");
    }

    static Path published(String artifact) throws Exception {
        build();
        return folder.resolve("repository/dev/weft/%s/%s/%1$s-%2$s.jar".formatted(artifact, VERSION));
    }

    private static void publish() throws IOException {
        try (Stream<Path> poms = Files.find(
                Platform.ROOT,
                4,
                (file, _) -> file.endsWith("pom.xml") && !file.startsWith(Platform.ROOT.resolve("examples")))) {
            for (Path pom : poms.toList()) {
                String artifact = ARTIFACT.matcher(Files.readString(pom))
                        .results()
                        .findFirst()
                        .orElseThrow()
                        .group(1);
                String name = artifact + "-" + VERSION;
                Path place = Files.createDirectories(folder.resolve("repository/dev/weft/" + artifact + "/" + VERSION));
                Files.copy(pom, place.resolve(name + ".pom"));
                Path jar = pom.resolveSibling("target/" + name + ".jar");
                if (Files.exists(jar)) {
                    Files.copy(jar, place.resolve(name + ".jar"));
                }
            }
        }
    }

    private static void delete() {
        try {
            new ProcessBuilder("rm", "-rf", folder.toString()).start().onExit().join();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
