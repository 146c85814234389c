package dev.weft.registry.deploy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TrustTest {
    @TempDir
    Path root;

    @ParameterizedTest
    @CsvSource({
        "755, 755, 644,",
        "700, 700, 400,",
        "1777, 755, 644,",
        "777, 755, 644, outer",
        "755, 757, 644, outer/inner",
        "755, 1777, 644, outer/inner",
        "755, 755, 646, outer/inner/a.jar"
    })
    void nothingOnTheWayMayBeOpenToOthers(String outer, String inner, String jar, String culprit) throws IOException {
        Path folder = Files.createDirectories(root.resolve("outer/inner"));
        Path file = Files.createFile(folder.resolve("a.jar"));
        chmod(file, jar);
        chmod(folder, inner);
        chmod(folder.getParent(), outer);
        Path link = Files.createSymbolicLink(root.resolve("link"), Path.of("outer/inner"));

        assertThat(List.of(folder, link))
                .map(TrustTest::complaint)
                .allSatisfy(complaint -> assertThat(complaint)
                        .matches(culprit == null ? "" : "others can write to .*/(" + culprit + "|link/a.jar);.*"));
    }

    @Test
    void foreignOwnerOrGroupIsRefused() throws IOException {
        assumeTrue(System.getProperty("user.name").equals("root"), "only root can give files away");
        Path folder = Files.createDirectory(root.resolve("folder"));
        Files.createFile(folder.resolve("a.jar"));
        chmod(folder, "775");
        assertThat(complaint(folder)).isEmpty();

        Files.setAttribute(folder, "unix:gid", 4711);
        assertThat(complaint(folder)).startsWith("others can write to " + folder);
        Files.setAttribute(folder, "unix:uid", 4711);
        assertThat(complaint(folder)).isEqualTo(folder + " belongs to another user, 4711");
    }

    @Test
    void linkThatLeadsInACircleOrNowhereIsRefused() throws IOException {
        assertThat(complaint(Files.createSymbolicLink(root.resolve("circle"), Path.of("circle"))))
                .startsWith("cannot tell");
        assertThat(complaint(root.resolve("none"))).endsWith("none does not exist");
    }

    private static String complaint(Path folder) {
        return Stream.of(folder, folder.resolve("a.jar"))
                .map(Trust::objectionTo)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse("");
    }

    private static void chmod(Path path, String octal) throws IOException {
        Files.setAttribute(path, "unix:mode", Integer.parseInt(octal, 8));
    }
}
