package dev.weft.standalone;

import static java.util.stream.Collectors.joining;

import dev.weft.fixture.MadeUpProvider;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes.Name;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Stream;

/** Makes bundles for a test. */
final class Jars {
    private static final String IMPORTS = "dev.weft.api,dev.weft.spi,dev.weft.engine,org.osgi.framework";

    private Jars() {}

    /** A bundle named {@code test.NAME} with one component. Each property is {@code key=value}. */
    static Path plugin(Path jar, Class<?> type, String name, String version, String... properties) throws IOException {
        String declared = Stream.concat(Stream.of("name=" + name, "version=" + version), Stream.of(properties))
                .map(property -> "<property name=\"" + property.replace("=", "\" value=\"") + "\"/>")
                .collect(joining());
        String component = """
                <scr:component xmlns:scr="http://www.osgi.org/xmlns/scr/v1.4.0" name="%s" init="1">
                  <implementation class="%s"/> <service><provide interface="%s"/></service> %s
                </scr:component>
                """.formatted(name, type.getName(), type.getInterfaces()[0].getName(), declared);
        return fixture(
                jar,
                "test." + name,
                version,
                Map.of("Service-Component", "component.xml"),
                Map.of("component.xml", component.getBytes(StandardCharsets.UTF_8)));
    }

    static Path provider(Path jar, String name, String version, String... properties) throws IOException {
        return plugin(jar, MadeUpProvider.class, name, version, properties);
    }

    /** A bundle of the classes in {@code dev.weft.fixture}. */
    static Path fixture(
            Path jar, String symbolicName, String version, Map<String, String> headers, Map<String, byte[]> more)
            throws IOException {
        Map<String, byte[]> entries = new HashMap<>(more);
        try (Stream<Path> classes = Files.list(Path.of("target/test-classes/dev/weft/fixture"))) {
            for (Path file : classes.toList()) {
                entries.put("dev/weft/fixture/" + file.getFileName(), Files.readAllBytes(file));
            }
        }
        Manifest manifest = new Manifest();
        set(
                manifest,
                Map.of(
                        "Manifest-Version",
                        "1",
                        "Bundle-ManifestVersion",
                        "2",
                        "Bundle-SymbolicName",
                        symbolicName,
                        "Bundle-Version",
                        version,
                        "Import-Package",
                        IMPORTS));
        set(manifest, headers);
        return write(jar, manifest, entries);
    }

    /** Copies of a provider of the distribution and of its fragments, the provider first, under another version. */
    static List<Path> release(Path folder, String provider, String version) throws IOException {
        List<Path> copies = new ArrayList<>();
        for (Path original : Platform.bundles(name -> name.startsWith("weft-" + provider + "-"))) {
            try (JarFile jar = new JarFile(original.toFile())) {
                Manifest manifest = jar.getManifest();
                String old = manifest.getMainAttributes().getValue("Bundle-Version");
                Stream.of("Bundle-Version", "Fragment-Host")
                        .forEach(header -> manifest.getMainAttributes()
                                .computeIfPresent(
                                        new Name(header),
                                        (_, value) -> value.toString().replace(old, version)));
                Map<String, byte[]> entries = new HashMap<>();
                for (JarEntry entry : Collections.list(jar.entries())) {
                    entries.put(entry.getName(), jar.getInputStream(entry).readAllBytes());
                }
                entries.remove(JarFile.MANIFEST_NAME);
                copies.add(write(Files.createDirectories(folder).resolve(original.getFileName()), manifest, entries));
            }
        }
        return copies;
    }

    private static void set(Manifest manifest, Map<String, String> headers) {
        headers.forEach(manifest.getMainAttributes()::putValue);
    }

    private static Path write(Path jar, Manifest manifest, Map<String, byte[]> entries) throws IOException {
        Path unfinished = jar.resolveSibling("unfinished");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(unfinished), manifest)) {
            for (Map.Entry<String, byte[]> entry : entries.entrySet()) {
                out.putNextEntry(new JarEntry(entry.getKey()));
                out.write(entry.getValue());
            }
        }
        return Files.move(unfinished, jar, StandardCopyOption.ATOMIC_MOVE);
    }
}
