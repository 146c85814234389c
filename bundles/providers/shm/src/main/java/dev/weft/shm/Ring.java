package dev.weft.shm;

/**
 * Where one ring lies in a {@link PairFile}.
 *
 * @param capacity a power of two
 * @param consumedAt the word in which the reader returns credit: how many bytes it has consumed in all
 */
record Ring(int start, int capacity, int consumedAt) {
    int end() {
        return start + capacity;
    }
}
