package dev.weft.registry.deploy;

import static java.util.Objects.requireNonNullElse;

import dev.weft.registry.catalog.Registration;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipException;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** What must hold of a bundle before it may come, or replace another. Each check throws with the reason. */
public final class Vetting {
    private final Bundle registry;
    private final FrameworkWiring framework;
    private final ServiceComponentRuntime components;
    private final Supplier<List<Registration>> plugins;
    private final Predicate<Registration> isAllowedByPins;

    public Vetting(
            BundleContext context,
            ServiceComponentRuntime components,
            Supplier<List<Registration>> plugins,
            Predicate<Registration> isAllowedByPins) {
        this.components = components;
        this.plugins = plugins;
        this.isAllowedByPins = isAllowedByPins;
        registry = context.getBundle();
        framework = context.getBundle(Constants.SYSTEM_BUNDLE_LOCATION).adapt(FrameworkWiring.class);
    }

    /** Also reads every entry, since the framework would meet a damaged one only when a class is needed. */
    static String symbolicName(Path jar) throws IOException {
        if (!Files.readAttributes(jar, BasicFileAttributes.class).isRegularFile()) {
            throw new IOException("it is no regular file");
        }
        try (JarFile archive = new JarFile(jar.toFile())) {
            for (JarEntry entry : Collections.list(archive.entries())) {
                try (CheckedInputStream content = new CheckedInputStream(archive.getInputStream(entry), new CRC32())) {
                    content.transferTo(OutputStream.nullOutputStream());
                    if (content.getChecksum().getValue() != entry.getCrc()) {
                        throw new ZipException(entry + " has the wrong checksum");
                    }
                }
            }
            Manifest manifest = requireNonNullElse(archive.getManifest(), new Manifest());
            String name = manifest.getMainAttributes().getValue(Constants.BUNDLE_SYMBOLICNAME);
            if (name == null) {
                throw new IOException(
                        "it is no OSGi bundle, since its manifest has no " + Constants.BUNDLE_SYMBOLICNAME);
            }
            return name.replaceFirst(";.*", "").strip();
        } catch (ZipException e) {
            throw new IOException("it is damaged, or no jar: " + e.getMessage());
        }
    }

    void checkReplaceable(Bundle bundle) {
        if (framework.getDependencyClosure(List.of(bundle)).contains(registry)) {
            throw new IllegalArgumentException(
                    "the registry itself needs " + bundle.getSymbolicName() + ", which can change only between runs");
        }
    }

    /** For a bundle that has been started in the place of these. */
    void checkStarted(Bundle bundle, List<Bundle> predecessors) {
        if (bundle.getHeaders("").get("Service-Component") != null
                && components.getComponentDescriptionDTOs(bundle).isEmpty()) {
            throw new IllegalArgumentException("its Service-Component header names no description that can be read");
        }
        List<Registration> brought = pluginsOf(bundle);
        for (Registration plugin : brought) {
            if (plugin.refusal() != null) {
                throw new IllegalArgumentException(plugin + " is refused: " + plugin.refusal());
            }
        }
        for (Registration old : predecessors.stream()
                .flatMap(each -> pluginsOf(each).stream())
                .filter(each -> each.refusal() == null)
                .toList()) {
            List<Registration> heirs = brought.stream()
                    .filter(each -> each.name().equals(old.name()))
                    .toList();
            if (heirs.isEmpty()) {
                throw new IllegalArgumentException(
                        "it registers no provider " + old.name() + ", and the version that it would replace does");
            } else if (isAllowedByPins.test(old) && heirs.stream().noneMatch(isAllowedByPins)) {
                throw new IllegalArgumentException("it would replace " + old + ", which is pinned");
            }
        }
    }

    List<Registration> pluginsOf(Bundle bundle) {
        return plugins.get().stream()
                .filter(plugin -> plugin.origin().bundle() == bundle.getBundleId())
                .toList();
    }
}
