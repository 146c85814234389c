package dev.weft.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.weft.engine.Slab;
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

    static void write(Slab file, int at) {
        file.set(at, ProcessHandle.current().pid());
        file.set(at + 8, PROOF.address());
        file.set(at + 16, PROOF.get(JAVA_LONG, 0));
    }

    static long pid(Slab file, int at) {
        return file.get(at);
    }

    static long proofAddress(Slab file, int at) {
        return file.get(at + 8);
    }

    static long proof(Slab file, int at) {
        return file.get(at + 16);
    }
}
