package dev.weft.cli.perf;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Sizes as people write them. Every unit is a power of 1,024. */
final class Sizes implements ITypeConverter<Long> {
    private static final Pattern SIZE = Pattern.compile("(\\d{1,12})\\s*(?:([kmg])i?)?b?", Pattern.CASE_INSENSITIVE);
    private static final String UNITS = "KMG";
    private static final long LARGEST = 64L << 30;

    @Override
    public Long convert(String text) {
        Matcher size = SIZE.matcher(text.strip());
        if (size.matches()) {
            int shift = size.group(2) == null
                    ? 0
                    : 10 * (1 + UNITS.indexOf(size.group(2).toUpperCase(Locale.ROOT)));
            long count = Long.parseLong(size.group(1));
            if (count <= LARGEST >> shift) {
                return count << shift;
            }
        }
        throw new TypeConversionException(
                "'" + text + "' is no size from 0 to " + format(LARGEST) + ", such as 8, 4k or 1MiB");
    }

    static String format(long bytes) {
        int unit = bytes == 0 ? 0 : Math.min(UNITS.length(), Long.numberOfTrailingZeros(bytes) / 10);
        return unit == 0 ? bytes + " B" : (bytes >> (10 * unit)) + " " + UNITS.charAt(unit - 1) + "iB";
    }
}
