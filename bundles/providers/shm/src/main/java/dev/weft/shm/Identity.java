package dev.weft.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.files.Claim;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * Three words of a {@link PairFile} that say which process a side is: its id, and the address and value of a random word
 * in its private memory. An id means nothing across containers, so it is believed only if that word can be read by it.
 */
final class Identity {
    private static final MemorySegment PROOF = Arena.ofAuto().allocateFrom(JAVA_LONG, Claim.randomNumber());

    private Identity() {}

    static void write(MemorySegment file, long at) {
        Words.set(file, at, ProcessHandle.current().pid());
        Words.set(file, at + 8, PROOF.address());
        Words.set(file, at + 16, PROOF.get(JAVA_LONG, 0));
    }

    static long pid(MemorySegment file, long at) {
        return Words.get(file, at);
    }

    static long proofAddress(MemorySegment file, long at) {
        return Words.get(file, at + 8);
    }

    static long proof(MemorySegment file, long at) {
        return Words.get(file, at + 16);
    }
}
