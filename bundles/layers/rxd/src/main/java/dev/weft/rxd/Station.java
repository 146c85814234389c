package dev.weft.rxd;

import dev.weft.api.Address;
import dev.weft.engine.Sink;

/** What the links of one endpoint share. */
record Station(
        Sink sink,
        Directory directory,
        Departures departures,
        Packets packets,
        Agenda agenda,
        long patienceTicks,
        Address address) {}
