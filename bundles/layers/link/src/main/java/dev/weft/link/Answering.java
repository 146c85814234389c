package dev.weft.link;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import java.lang.System.Logger.Level;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import javax.crypto.SecretKey;

/** The called side of a handshake. See {@link Greeting}. Until a proof is good, it keeps nothing but one challenge. */
final class Answering {
    private static final byte[] NONE = {};

    private final Station station;
    private final Conduit conduit;
    private byte[] hello = NONE;
    private byte[] challenge = NONE;

    Answering(Station station, Conduit conduit) {
        this.station = station;
        this.conduit = conduit;
    }

    static FabricException restarted(Peer peer) {
        return new FabricException(
                ErrorCode.PEER_UNREACHABLE, "the peer " + peer + " was restarted, or has given up on this side");
    }

    boolean isUnderWay() {
        return challenge.length > 0;
    }

    void greeted(long attempt, byte[] payload) {
        if (payload.length < 2) {
            throw Wire.violation("its hello is malformed");
        }
        int version = Math.min(Byte.toUnsignedInt(payload[1]), Wire.NEWEST_VERSION);
        if (version < Math.max(Byte.toUnsignedInt(payload[0]), Wire.OLDEST_VERSION)) {
            refuse(attempt, Greeting.Refusal.NO_COMMON_VERSION);
            return;
        }
        if (!isUnderWay() || !Arrays.equals(payload, hello)) {
            hello = payload;
            challenge = Greeting.join(new byte[] {(byte) version}, Secrets.randomBytes());
        }
        conduit.sendSoon(Wire.header(Wire.CHALLENGE, 0), attempt, challenge);
    }

    void check(long attempt, byte[] proof) {
        if (!isUnderWay()) {
            return; // the answer to a challenge that was repeated
        }
        byte[] body = Greeting.bodyOf(proof);
        byte[] transcript = Greeting.join(hello, challenge, body);
        hello = NONE;
        challenge = NONE;
        Greeting.Claim claim = Greeting.Claim.decode(body);
        if (!claim.to().equals(station.paths.address())) {
            refuse(attempt, Greeting.Refusal.OTHER_ENDPOINT);
            return;
        }
        Peer peer = station.sink.peer(claim.from());
        Link link = station.links.find(peer);
        // A peer that was never told this side's secret may come back on another path with its own.
        SecretKey theirs =
                link != null && link.theirLife() != 0 && link.theirLife() == claim.life() ? link.key() : null;
        Stream.concat(Stream.of(station.secrets.own()), Stream.ofNullable(theirs))
                .filter(key -> Greeting.isSignedWith(proof, station.secrets.prove(key, Wire.PROOF, transcript)))
                .findFirst()
                .ifPresentOrElse(
                        key -> welcome(attempt, key, transcript, peer, claim),
                        () -> refuse(attempt, Greeting.Refusal.WRONG_SECRET));
    }

    private void welcome(long attempt, SecretKey key, byte[] transcript, Peer peer, Greeting.Claim claim) {
        LinkAddress.fromPeer(peer.address().text());
        Link link = station.links.find(peer);
        boolean stale = claim.life() == 0 || (claim.yourLife() != 0 && (link == null || link.life != claim.yourLife()));
        link = stale ? null : linkFor(peer, claim.life());
        byte[] body = Greeting.number(link == null ? 0 : link.life);
        conduit.sendSoon(
                Wire.header(Wire.WELCOME, 0),
                attempt,
                Greeting.join(body, station.secrets.prove(key, Wire.WELCOME, transcript, body)));
        if (link != null) {
            link.admit(conduit, claim.life());
        }
    }

    private Link linkFor(Peer peer, long life) {
        Link link = station.links.to(peer);
        boolean restarted = link.theirLife() != 0 && link.theirLife() != life;
        if (restarted || !link.equals(conduit.link())) {
            conduit.release(new FabricException(ErrorCode.PEER_UNREACHABLE, "another endpoint is there"));
        }
        if (restarted) {
            link.end(restarted(peer));
        }
        return station.links.to(peer);
    }

    private void refuse(long attempt, Greeting.Refusal reason) {
        LinkProvider.LOG.log(Level.DEBUG, "refused {0}: {1}", conduit.remote, reason);
        byte[] refusal = {
            (byte) List.of(Greeting.Refusal.values()).indexOf(reason), Wire.OLDEST_VERSION, Wire.NEWEST_VERSION
        };
        conduit.sendSoon(Wire.header(Wire.REFUSAL, 0), attempt, refusal);
    }
}
