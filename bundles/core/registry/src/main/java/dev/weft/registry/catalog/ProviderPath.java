package dev.weft.registry.catalog;

import static java.util.Objects.requireNonNull;

import dev.weft.spi.ParameterType;
import java.io.File;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;

/**
 * The value of {@code FI_PROVIDER_PATH}.
 *
 * @param firstFoundWins whether it starts with {@code @}, so that versions do not count
 */
public record ProviderPath(boolean firstFoundWins, List<Path> folders) {
    public static ProviderPath parse(String text) {
        boolean firstFoundWins = text.startsWith("@");
        List<Path> folders = ParameterType.split(text.substring(firstFoundWins ? 1 : 0), File.pathSeparator).stream()
                .filter(entry -> !entry.startsWith("+")) // C libfabric reads this variable too, and names libraries so
                .map(entry -> ParameterType.PATH
                        .parser()
                        .apply(entry)
                        .toAbsolutePath()
                        .normalize())
                .distinct()
                .toList();
        return new ProviderPath(firstFoundWins, folders);
    }

    /** The folders in their order, and then all other bundles. */
    Comparator<Origin> firstFound() {
        return Comparator.comparingInt(this::position).thenComparingLong(Origin::turn);
    }

    private int position(Origin origin) {
        int index = !origin.watched()
                ? -1
                : folders.indexOf(requireNonNull(origin.file()).getParent());
        return index < 0 ? folders.size() : index;
    }
}
