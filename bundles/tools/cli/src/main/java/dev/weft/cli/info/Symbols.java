package dev.weft.cli.info;

import dev.weft.api.Spelling;
import dev.weft.api.Symbolic;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.TypeConversionException;

/** Reads libfabric's constants as people type them: {@code FI_EP_RDM}, {@code rdm} or Weft's own name. */
final class Symbols {
    private Symbols() {}

    /** Null for {@code FI_EP_UNSPEC} and its like. */
    static <E extends Enum<E> & Symbolic> @Nullable E oneOrAny(Class<E> type, @Nullable String text) {
        return text == null || text.strip().matches("(?i)(fi_)?(ep_|format_)?unspec") ? null : one(type, text.strip());
    }

    static <E extends Enum<E> & Symbolic> List<E> several(Class<E> type, List<String> lists) {
        return lists.stream()
                .flatMap(list -> Stream.of(list.split("[|,\\s]+", -1)))
                .filter(word -> !word.isEmpty())
                .map(word -> one(type, word))
                .toList();
    }

    private static <E extends Enum<E> & Symbolic> E one(Class<E> type, String word) {
        List<E> all = List.of(type.getEnumConstants());
        for (String prefix : List.of("", "FI_", "FI_EP_", "FI_ADDR_")) {
            for (E constant : all) {
                if (constant.symbol().equalsIgnoreCase(prefix + word)
                        || constant.name().equalsIgnoreCase(word)) {
                    return constant;
                }
            }
        }
        List<String> symbols = all.stream().map(constant -> constant.symbol()).toList();
        throw new TypeConversionException(
                "'" + word + "'" + Spelling.suggestion(word, symbols) + " is none of " + String.join(", ", symbols));
    }
}
