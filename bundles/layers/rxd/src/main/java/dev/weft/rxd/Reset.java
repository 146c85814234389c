package dev.weft.rxd;

import dev.weft.api.FabricException;
import dev.weft.engine.Slab;

/** Why a Weft tells another that their link is over. The ordinals are on the wire. */
enum Reset {
    UNKNOWN("it was restarted, or has ended the link"),
    CLOSED("it has closed the link"),
    DENIED("it denied an access; check the key, the rights and the range"),
    MALFORMED("it could not understand a packet"),
    BAD_BUFFER("a buffer or region there was closed during a transfer");

    final String text;

    Reset(String text) {
        this.text = text;
    }

    static Reset numbered(int number) {
        return number >= 0 && number < values().length ? values()[number] : UNKNOWN;
    }

    static Reset of(FabricException cause) {
        return switch (cause.code()) {
            case ACCESS -> DENIED;
            case PROTOCOL -> MALFORMED;
            case BAD_BUFFER -> BAD_BUFFER;
            default -> CLOSED;
        };
    }

    /** Ends the link on which the recipient sends to {@code id}, after acknowledging both its lanes this far. */
    @SuppressWarnings("EnumOrdinal")
    void send(Departures departures, int number, int id, long ordinary, long express) {
        Slab bytes = departures.add(number, Wire.HEADER_SIZE, false);
        Wire.start(bytes, 0, Wire.RESET, ordinal(), 0, express);
        Wire.address(bytes, 0, Wire.EXTENDED, id, ordinary);
    }
}
