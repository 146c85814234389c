package dev.weft.conformance;

import dev.weft.api.AddressVector;
import org.junit.jupiter.api.AfterEach;

/** A group of tests, each of which starts with two nodes that do not yet know each other. */
abstract class Scenarios {
    static final long ANY = AddressVector.ANY;

    /** Larger than any provider sends without a matching receive. */
    static final int LARGE = 1 << 20;

    final Lab lab;
    final Node sender;
    final Node receiver;

    Scenarios(Lab lab) {
        this.lab = lab;
        sender = lab.node();
        receiver = lab.node();
    }

    @AfterEach
    void closeLab() {
        lab.close();
    }
}
