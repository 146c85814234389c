package dev.weft.link;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import java.nio.ByteBuffer;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/** The calling side of a handshake. See {@link Greeting}. */
final class Dialling {
    private static final long REPEAT_TICKS = 20;

    private final long attempt = Secrets.randomLong();
    private final byte[] hello =
            Greeting.join(new byte[] {Wire.OLDEST_VERSION, Wire.NEWEST_VERSION}, Secrets.randomBytes());
    private final Station station;
    private final Conduit conduit;
    private final Link link;
    private final SecretKey key;
    private byte @Nullable [] transcript;
    private long ticks;

    Dialling(Station station, Conduit conduit, Link link) {
        this.station = station;
        this.conduit = conduit;
        this.link = link;
        key = link.key();
        send(Wire.HELLO, hello);
    }

    /** The peer may have dropped the conduit in a way that its path does not report. */
    void tick() {
        if (++ticks % REPEAT_TICKS == 0) {
            send(Wire.HELLO, hello);
        }
    }

    void take(int kind, long tag, byte[] payload) {
        if (tag != attempt) {
            return;
        }
        switch (kind) {
            case Wire.CHALLENGE -> challenged(payload);
            case Wire.WELCOME -> welcomed(payload);
            default -> refused(payload);
        }
    }

    private void challenged(byte[] challenge) {
        if (challenge.length != 1 + Secrets.LENGTH
                || challenge[0] < Wire.OLDEST_VERSION
                || challenge[0] > Wire.NEWEST_VERSION) {
            throw Wire.violation("its challenge is malformed");
        }
        byte[] claim =
                new Greeting.Claim(link.life, link.theirLife(), station.paths.address(), link.peer.address()).encode();
        transcript = Greeting.join(hello, challenge, claim);
        send(Wire.PROOF, Greeting.join(claim, station.secrets.prove(key, Wire.PROOF, transcript)));
    }

    private void welcomed(byte[] welcome) {
        byte[] body = Greeting.bodyOf(welcome);
        if (transcript == null
                || body.length != Long.BYTES
                || !Greeting.isSignedWith(welcome, station.secrets.prove(key, Wire.WELCOME, transcript, body))) {
            throw new FabricException(ErrorCode.ACCESS, "what answers there does not know the secret");
        }
        long life = ByteBuffer.wrap(body).getLong();
        conduit.dialling = null;
        if (life == 0 || (link.theirLife() != 0 && link.theirLife() != life)) {
            link.end(Answering.restarted(link.peer));
        } else {
            link.admit(conduit, life);
        }
    }

    private void refused(byte[] refusal) {
        Greeting.Refusal[] known = Greeting.Refusal.values();
        if (refusal.length != 3 || refusal[0] < 0 || refusal[0] >= known.length) {
            throw Wire.violation("its refusal is malformed");
        }
        Greeting.Refusal reason = known[refusal[0]];
        FabricException cause = switch (reason) {
            case OTHER_ENDPOINT -> new FabricException(ErrorCode.PEER_UNREACHABLE, "another endpoint is there");
            case NO_COMMON_VERSION ->
                Wire.violation("%s speaks versions %d to %d of the link protocol, and this side %d to %d"
                        .formatted(link.peer, refusal[1], refusal[2], Wire.OLDEST_VERSION, Wire.NEWEST_VERSION));
            case WRONG_SECRET ->
                new FabricException(
                        ErrorCode.ACCESS,
                        link.peer
                                + " has another secret; give both sides the same auth key, or insert all of its Address.text()");
        };
        if (reason != Greeting.Refusal.OTHER_ENDPOINT && link.theirLife() == 0) {
            link.end(cause); // no other path would do better
        } else {
            conduit.doom(cause);
        }
    }

    private void send(int kind, byte[] payload) {
        conduit.sendSoon(Wire.header(kind, 0), attempt, payload);
    }
}
