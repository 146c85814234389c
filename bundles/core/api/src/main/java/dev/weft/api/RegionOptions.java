package dev.weft.api;

import java.util.OptionalLong;

/**
 * How a {@link MemoryRegion} is reached.
 *
 * @param rights {@link Flags#REMOTE_READ}, {@link Flags#REMOTE_WRITE} or both
 * @param key if empty, a random one. A key that the program picks can be guessed, so it serves only peers that are in
 *     the endpoint's address vector, or connected to it.
 * @param virtualAddressing whether peers give addresses and not offsets, as they always do under {@link
 *     RegistrationMode#BASIC}
 */
public record RegionOptions(int rights, OptionalLong key, boolean virtualAddressing) {
    public static final RegionOptions READ_ONLY = new RegionOptions(Flags.REMOTE_READ, OptionalLong.empty(), false);
    public static final RegionOptions WRITE_ONLY = new RegionOptions(Flags.REMOTE_WRITE, OptionalLong.empty(), false);
    public static final RegionOptions READ_WRITE =
            new RegionOptions(Flags.REMOTE_READ | Flags.REMOTE_WRITE, OptionalLong.empty(), false);

    public RegionOptions {
        if ((rights & ~(Flags.REMOTE_READ | Flags.REMOTE_WRITE)) != 0) {
            throw new IllegalArgumentException("flags 0x" + Integer.toHexString(rights) + " are no rights of a region");
        }
    }

    public RegionOptions withKey(long key) {
        return new RegionOptions(rights, OptionalLong.of(key), virtualAddressing);
    }

    public RegionOptions withVirtualAddressing() {
        return new RegionOptions(rights, key, true);
    }
}
