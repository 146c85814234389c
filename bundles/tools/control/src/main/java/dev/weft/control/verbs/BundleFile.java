package dev.weft.control.verbs;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.osgi.framework.Constants;
import org.osgi.framework.Version;
import org.osgi.framework.VersionRange;

/** A bundle's jar, as far as its manifest tells. */
record BundleFile(Path path, Attributes headers) {
    private static final String OWN_PREFIX = "dev.weft.";
    private static final Pattern HOST_VERSION = Pattern.compile("bundle-version\\s*=\\s*\"?([^\";]+)");

    static BundleFile read(Path path) throws IOException {
        if (!Files.isRegularFile(path)) {
            throw new IOException(Files.exists(path) ? path + " is no regular file" : "there is no file " + path);
        }
        Manifest manifest;
        try (JarFile jar = new JarFile(path.toFile())) {
            manifest = requireNonNullElse(jar.getManifest(), new Manifest());
        } catch (IOException e) {
            throw new IOException("cannot read " + path + " as a jar: " + e.getMessage(), e);
        }
        BundleFile file = new BundleFile(path, manifest.getMainAttributes());
        if (file.symbolicName().isEmpty()) {
            throw new IOException(
                    path + " is no OSGi bundle, since its manifest has no " + Constants.BUNDLE_SYMBOLICNAME);
        }
        return file;
    }

    /** What cannot be read there is somebody else's business, and is left out. */
    static List<BundleFile> in(Path folder) {
        File[] jars = folder.toFile().listFiles((_, name) -> name.endsWith(".jar"));
        return Stream.of(jars == null ? new File[0] : jars)
                .sorted()
                .flatMap(jar -> {
                    try {
                        return Stream.of(read(jar.toPath()));
                    } catch (IOException _) {
                        return Stream.empty();
                    }
                })
                .toList();
    }

    String symbolicName() {
        return nameIn(Constants.BUNDLE_SYMBOLICNAME);
    }

    Version version() {
        return Version.parseVersion(header(Constants.BUNDLE_VERSION));
    }

    /** The name that one of Weft's own providers, layers and hooks has once it runs. */
    Optional<String> pluginName() {
        if (!symbolicName().startsWith(OWN_PREFIX)) {
            return Optional.empty();
        }
        return Map.of("Provider", "", "Layer", Names.UTILITY, "Hook", Names.HOOK).entrySet().stream()
                .filter(kind -> header(Constants.PROVIDE_CAPABILITY).contains("dev.weft.spi." + kind.getKey()))
                .map(kind -> kind.getValue() + symbolicName().substring(OWN_PREFIX.length()))
                .findFirst();
    }

    /** This jar, and then the fragments beside it that fit it. */
    List<Path> withFragments() {
        Stream<BundleFile> fragments =
                in(requireNonNull(path.getParent())).stream().filter(each -> each.isFragmentOf(this));
        return Stream.concat(Stream.of(this), fragments).map(BundleFile::path).toList();
    }

    private boolean isFragmentOf(BundleFile host) {
        Matcher range = HOST_VERSION.matcher(header(Constants.FRAGMENT_HOST));
        return nameIn(Constants.FRAGMENT_HOST).equals(host.symbolicName())
                && (!range.find() || new VersionRange(range.group(1)).includes(host.version()));
    }

    private String nameIn(String header) {
        return header(header).replaceFirst(";.*", "").strip();
    }

    private String header(String name) {
        return requireNonNullElse(headers.getValue(name), "");
    }
}
