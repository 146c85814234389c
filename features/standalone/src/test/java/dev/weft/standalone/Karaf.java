package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeModel;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A real Karaf, offline and on loopback, set up as docs/servers.md says. */
final class Karaf implements AutoCloseable {
    private static final String VERSION = System.getProperty("karaf.version", "4.4.10");

    final Path home;

    private final int sshPort = MessengerIT.freePort();
    private final Child server;

    Karaf(Path home) throws Exception {
        this.home = home;
        String archive = Path.of("target/apache-karaf-" + VERSION + ".tar.gz")
                .toAbsolutePath()
                .toString();
        assertThat(Command.run(
                        new ProcessBuilder("tar", "xzf", archive, "-C", home.toString(), "--strip-components=1")))
                .isEqualTo(new Child.Exit(List.of(), 0));
        replace("bin/inc", "-Djava.security.manager=allow \"", "\"");
        replace("etc/org.apache.felix.eventadmin.impl.EventAdmin.cfg", "AddSubject=true", "AddSubject=false");
        replace("etc/org.apache.karaf.features.cfg", "management/" + VERSION + ",", "");
        append("etc/org.apache.karaf.shell.cfg", "sshHost = 127.0.0.1", "sshPort = " + sshPort);
        append("etc/custom.properties", "karaf.shutdown.port = -1");
        append(
                "etc/org.ops4j.pax.url.mvn.cfg",
                "org.ops4j.pax.url.mvn.repositories =",
                "org.ops4j.pax.url.mvn.localRepository = " + home.resolve("none"));
        append("etc/users.properties", "karaf = karaf,admin,manager,viewer,ssh");
        mendShell();
        Files.copy(
                Platform.ROOT.resolve("features/karaf/target/weft-karaf-" + Projects.VERSION + ".kar"),
                home.resolve("deploy/weft.kar"));
        ProcessBuilder command =
                script("karaf", "server").redirectOutput(home.resolve("output").toFile());
        command.environment().put("KARAF_EXEC", "exec");
        command.environment().put("EXTRA_JAVA_OPTS", "--enable-native-access=ALL-UNNAMED -XX:TieredStopAtLevel=1");
        server = new Child(command);
    }

    void awaitLog(String text) throws InterruptedException {
        Instance.await(() -> {
            assertThat(server.handle().isAlive()).isTrue();
            return log().contains(text);
        });
    }

    String log() {
        try {
            Path log = home.resolve("data/log/karaf.log");
            return Files.exists(log) ? Files.readString(log, StandardCharsets.ISO_8859_1) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    long pid() {
        return server.handle().pid();
    }

    /** Runs commands in Karaf's own shell, over its own SSH client. */
    String shell(String... commands) throws Exception {
        ProcessBuilder client = script(
                "client",
                "-h",
                "127.0.0.1",
                "-a",
                "" + sshPort,
                "-u",
                "karaf",
                "-p",
                "karaf",
                "-r",
                "20",
                "-d",
                "1",
                "-b");
        client.environment().put("EXTRA_JAVA_OPTS", "-XX:TieredStopAtLevel=1");
        try (Child child = new Child(client)) {
            child.writeLine(String.join("\n", commands));
            String output = String.join("\n", child.finish().lines()).replaceAll("\033\\[[\\d;]*m", "");
            assertThat(output).doesNotContain("Error executing", "Command not found");
            return output;
        }
    }

    void append(String file, String... lines) throws IOException {
        Files.writeString(
                home.resolve(file),
                "\n" + String.join("\n", lines) + "\n",
                StandardOpenOption.CREATE,
                StandardOpenOption.APPEND);
    }

    @Override
    public void close() {
        server.handle().destroy();
        server.handle().onExit().completeOnTimeout(null, 30, TimeUnit.SECONDS).join();
        server.close();
    }

    private ProcessBuilder script(String name, String... arguments) {
        ProcessBuilder command = new ProcessBuilder(home.resolve("bin/" + name).toString());
        command.command().addAll(List.of(arguments));
        command.environment().put("JAVA_HOME", System.getProperty("java.home"));
        return command;
    }

    private void replace(String file, String old, String replacement) throws IOException {
        Files.writeString(
                home.resolve(file), Files.readString(home.resolve(file)).replace(old, replacement));
    }

    /**
     * This Karaf opens no shell on JDK 25, where {@code Subject.getSubject} always throws. The jar that it patches {@code
     * java.base} with gets a {@code Subject} that answers instead. Roles still do not reach a session, so the lists of who may run what are emptied.
     */
    private void mendShell() throws IOException {
        ClassDesc subject = ClassDesc.of("javax.security.auth.Subject");
        String entry = "javax/security/auth/Subject.class";
        byte[] mended = ClassFile.of()
                .transformClass(
                        ClassFile.of().parse(Path.of(URI.create("jrt:/java.base/" + entry))),
                        ClassTransform.transformingMethods(
                                method -> method.methodName().equalsString("getSubject"), (method, element) -> {
                                    if (element instanceof CodeModel) {
                                        method.withCode(code -> code.invokestatic(
                                                        subject, "current", MethodTypeDesc.of(subject))
                                                .areturn());
                                    } else {
                                        method.with(element);
                                    }
                                }));
        try (FileSystem jar = FileSystems.newFileSystem(
                home.resolve("lib/endorsed/org.apache.karaf.specs.locator-" + VERSION + ".jar"))) {
            Files.createDirectories(jar.getPath(entry).getParent());
            Files.write(jar.getPath(entry), mended);
        }
        for (File list : home.resolve("etc").toFile().listFiles((_, name) -> name.contains(".command.acl."))) {
            Files.writeString(list.toPath(), "none = admin\n");
        }
    }
}
