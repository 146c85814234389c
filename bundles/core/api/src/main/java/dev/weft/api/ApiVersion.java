package dev.weft.api;

/** A version of libfabric's interface, whose rules discovery follows. */
public record ApiVersion(int major, int minor) implements Comparable<ApiVersion> {
    public static final ApiVersion FIRST = new ApiVersion(1, 0);

    /** The newest that Weft knows. */
    public static final ApiVersion CURRENT = new ApiVersion(2, 6);

    public boolean isBefore(ApiVersion other) {
        return compareTo(other) < 0;
    }

    @Override
    public int compareTo(ApiVersion other) {
        return major != other.major ? Integer.compare(major, other.major) : Integer.compare(minor, other.minor);
    }

    @Override
    public String toString() {
        return major + "." + minor;
    }
}
