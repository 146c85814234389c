package dev.weft.job.core;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.job.Ports;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Ports, and the connections made through them. A port's name is {@code ID@SETTINGS@ADDRESS}, and a call is a letter
 * with that id as its subject.
 */
final class Harbour implements Ports {
    private static final String PORT = "port-";
    private static final String REFUSED = "refused";
    private static final String ACCEPTED = "accepted ";

    private final Network network;
    private final Directory directory;
    private final Letters letters;
    private final Waiter waiter;
    private final Ties ties;
    private final Set<String> open = ConcurrentHashMap.newKeySet();
    private volatile Runnable meanwhile = () -> {};

    /** The subject to answer under, the caller's address and its greeting. */
    private record Call(String reference, Address caller, String greeting) {
        static Call of(Letters.Letter letter) {
            String[] words = letter.body().split(" ", -1);
            if (words.length != 3) {
                throw new IllegalArgumentException("a call has " + words.length + " words");
            }
            return new Call(words[0], new Address(words[1]), words[2]);
        }
    }

    Harbour(Network network, Directory directory, Letters letters, Waiter waiter) {
        this.network = network;
        this.directory = directory;
        this.letters = letters;
        this.waiter = waiter;
        ties = new Ties(network.lanes[0], letters, waiter);
        letters.screen(letter -> {
            boolean wanted = !letter.subject().startsWith(PORT) || open.contains(letter.subject());
            if (!wanted) {
                refuse(letter);
            }
            return wanted;
        });
    }

    @Override
    public String open() {
        directory.checkCanGrow();
        String id = PORT + UUID.randomUUID();
        open.add(id);
        return id + "@" + settings() + "@" + ownAddress();
    }

    @Override
    public void close(String port) {
        shut(ownPort(port));
    }

    @Override
    public byte[] accept(String port, byte[] greeting) {
        String id = ownPort(port);
        while (true) {
            waiter.until(() -> hasCome(id) || !open.contains(id));
            Letters.Letter letter = letters.poll(id);
            if (letter == null && !open.contains(id)) {
                throw new FabricException(ErrorCode.CANCELLED, "the port was closed");
            } else if (letter != null) {
                try {
                    Call call = Call.of(letter);
                    byte[] theirs = Base64.getDecoder().decode(call.greeting);
                    letters.send(
                            letters.peerAt(call.caller),
                            call.reference,
                            ACCEPTED + Base64.getEncoder().encodeToString(greeting));
                    return theirs;
                } catch (FabricException | IllegalArgumentException _) {
                    // That caller has gone or makes no sense, and the port is still open for the next.
                }
            }
        }
    }

    @Override
    public byte[] connect(String port, byte[] greeting) {
        directory.checkCanGrow();
        String[] parts = partsOf(port);
        if (!parts[1].equals(settings())) {
            throw new FabricException(
                    ErrorCode.PROTOCOL,
                    "the port's job does not run on " + network.choice.signature() + ", as this one does");
        }
        String reference = "call-" + UUID.randomUUID();
        long owner = letters.peerAt(new Address(parts[2]));
        letters.send(
                owner,
                parts[0],
                reference + " " + ownAddress() + " " + Base64.getEncoder().encodeToString(greeting));
        FabricException gone = letters.awaitFrom(owner, () -> hasCome(reference));
        if (gone != null) {
            throw gone;
        }
        String answer = letters.take(reference);
        if (!answer.startsWith(ACCEPTED)) {
            throw new FabricException(ErrorCode.REJECTED, "the port is closed");
        }
        return Base64.getDecoder().decode(answer.substring(ACCEPTED.length()));
    }

    @Override
    public void whileWaiting(Runnable work) {
        meanwhile = work;
    }

    @Override
    public byte[] describe(int[] processes) {
        return directory.describe(processes);
    }

    @Override
    public int[] admit(byte[] description) {
        return directory.admit(description);
    }

    @Override
    public Connection join(byte[] description, boolean parent) {
        return ties.add(admit(description), parent);
    }

    void closeAll() {
        List.copyOf(open).forEach(this::shut);
        ties.end();
    }

    private boolean hasCome(String subject) {
        meanwhile.run();
        return letters.has(subject);
    }

    private void shut(String id) {
        open.remove(id);
        for (Letters.Letter letter; (letter = letters.poll(id)) != null; ) {
            refuse(letter);
        }
    }

    private void refuse(Letters.Letter letter) {
        try {
            Call call = Call.of(letter);
            letters.post(letters.peerAt(call.caller), call.reference, REFUSED).forEach(Op::release);
        } catch (FabricException | IllegalArgumentException | IllegalStateException | UnsupportedOperationException _) {
            // There is no address to answer to.
        }
    }

    private String ownPort(String port) {
        String id = partsOf(port)[0];
        if (!open.contains(id)) {
            throw new IllegalArgumentException(id + " is no open port of this process");
        }
        return id;
    }

    private static String[] partsOf(String port) {
        String[] parts = port.strip().split("@", 3);
        if (parts.length != 3 || !parts[0].matches(PORT + "[-\\p{XDigit}]+")) {
            throw new IllegalArgumentException("'" + new Address(port) + "' is no port's name");
        }
        return parts;
    }

    private String settings() {
        return Integer.toHexString(network.choice.signature().hashCode());
    }

    private String ownAddress() {
        return network.addresses.getFirst().text();
    }
}
