package dev.weft.embed;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.io.IOException;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystemAlreadyExistsException;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Finds the bundles that Weft starts with. */
final class DefaultBundles {
    /** Lies among the bundles that are packed into {@code weft-runtime}, or into a jar that was shaded from that. */
    private static final String PACKED = "META-INF/weft/bundles/README";

    private DefaultBundles() {}

    static List<Path> list() {
        try (Stream<Path> files = Files.list(folder())) {
            return files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new FabricException(
                    ErrorCode.IO,
                    "cannot list Weft's bundles (" + e
                            + "); depend on dev.weft:weft-runtime, or name their folder with -D"
                            + Weft.BUNDLES_PROPERTY,
                    e);
        }
    }

    private static Path folder() throws IOException {
        String named = System.getProperty(Weft.BUNDLES_PROPERTY);
        if (named != null) {
            return Path.of(named.strip());
        }
        URL packed = Weft.class.getClassLoader().getResource(PACKED);
        return packed != null
                ? pathOf(packed).resolveSibling(".").normalize()
                : pathOf(Weft.class.getProtectionDomain().getCodeSource().getLocation())
                        .resolveSibling("../bundles")
                        .normalize();
    }

    /** A jar stays open from here on, as it does in its class loader. */
    private static Path pathOf(URL url) throws IOException {
        URI uri = URI.create(url.toString());
        if (!url.getProtocol().equals("file")) {
            try {
                var _ = FileSystems.newFileSystem(uri, Map.of());
            } catch (FileSystemAlreadyExistsException _) {
                // An earlier Weft has opened it.
            }
        }
        return Path.of(uri);
    }
}
