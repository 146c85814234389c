package dev.weft.engine.system;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNullElse;

import dev.weft.spi.ParameterType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Finds the files that the dynamic linker would load, in its order, and vets them without loading any. */
final class LibrarySearch {
    private static final List<String> SYSTEM = List.of("/lib64", "/usr/lib64", "/lib", "/usr/lib");

    private final List<String> libraryPath =
            ParameterType.split(System.getenv().getOrDefault("LD_LIBRARY_PATH", ""), ":;");
    private final String cache = readCache();
    private final Set<String> vetted = new HashSet<>();

    /** The first file of this name that is not for another processor; else the first that is, or null. */
    @Nullable
    Path find(String name) {
        return find(name, List.of(), List.of());
    }

    /** Throws why this file, or one that it needs, cannot be loaded. The linker itself reports one that is missing. */
    void vet(Path file) throws IOException {
        vet(file, List.of());
    }

    private void vet(Path file, List<String> inheritedRpath) throws IOException {
        ElfFile library = ElfFile.read(file);
        List<String> rpath = new ArrayList<>(library.rpath());
        rpath.addAll(inheritedRpath);
        for (String name : library.needed()) {
            Path needed = vetted.add(name)
                    ? find(name, library.runpath().isEmpty() ? rpath : List.of(), library.runpath())
                    : null;
            try {
                if (needed != null) {
                    vet(needed, rpath);
                }
            } catch (IOException e) {
                throw new IOException("needs " + needed + ", which " + e.getMessage(), e);
            }
        }
    }

    private @Nullable Path find(String name, List<String> rpath, List<String> runpath) {
        Path foreign = null;
        for (List<String> folders : List.of(rpath, libraryPath, runpath, cachedFolders(name), SYSTEM)) {
            for (String folder : folders) {
                Path file = Path.of(folder).resolve(name);
                if (!Files.exists(file)) {
                    continue;
                } else if (!isForeign(file)) {
                    return file;
                }
                foreign = requireNonNullElse(foreign, file);
            }
        }
        return foreign;
    }

    private static boolean isForeign(Path file) {
        try {
            ElfFile.read(file);
            return false;
        } catch (IOException e) {
            return e instanceof ElfFile.Foreign;
        }
    }

    /** Every format of the cache ends in its paths, as C strings. */
    private List<String> cachedFolders(String name) {
        List<String> folders = new ArrayList<>();
        String ending = "/" + name + "\0";
        for (int at = cache.indexOf(ending); at >= 0; at = cache.indexOf(ending, at + 1)) {
            folders.add(cache.substring(cache.indexOf('/', cache.lastIndexOf(0, at)), at));
        }
        return folders;
    }

    private static String readCache() {
        try {
            return Files.readString(Path.of("/etc/ld.so.cache"), ISO_8859_1);
        } catch (IOException _) {
            return ""; // only glibc keeps one
        }
    }
}
