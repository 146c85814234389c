package dev.weft.job.core;

import dev.weft.api.Address;
import dev.weft.api.AddressVector;
import dev.weft.api.Capability;
import dev.weft.api.CompletionQueue;
import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.EndpointOptions;
import dev.weft.api.Fabric;
import dev.weft.api.FabricException;
import dev.weft.api.Limit;
import dev.weft.api.Registry;
import dev.weft.api.ScalableEndpoint;
import dev.weft.job.select.Choice;
import dev.weft.job.select.Feature;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A rank's open fabric, with its virtual interfaces as the contexts of one scalable endpoint or else as domains. */
final class Network implements AutoCloseable {
    final Choice choice;
    final Lane[] lanes;
    final Outlets outlets;

    /** One for each lane. */
    final List<Address> addresses = new ArrayList<>();

    private final Fabric fabric;
    private final int ranks;
    private final boolean threadSafe;
    private boolean named;

    /** An address vector that one rank fills for all on its host. */
    record NamedVector(String name, boolean maker) {}

    static Network open(Registry registry, Choice choice, int ranks, boolean threadSafe, @Nullable NamedVector wish) {
        Fabric fabric = registry.openFabric(choice.offer());
        try {
            return new Network(fabric, choice, ranks, threadSafe, wish);
        } catch (RuntimeException e) {
            fabric.close();
            throw e;
        }
    }

    private Network(Fabric fabric, Choice choice, int ranks, boolean threadSafe, @Nullable NamedVector wish) {
        this.fabric = fabric;
        this.choice = choice;
        this.ranks = ranks;
        this.threadSafe = threadSafe;
        lanes = new Lane[choice.tuning().lanes()];
        long mostContexts = choice.offer().limits().get(Limit.MOST_RECEIVE_CONTEXTS);
        outlets = choice.has(Feature.SCALABLE_ENDPOINTS) && lanes.length <= mostContexts
                ? openContexts((int) Math.min(choice.tuning().accessContexts(), mostContexts - lanes.length), wish)
                : openDomains(lanes.length == 1 ? wish : null);
        Stream.of(lanes).forEach(lane -> lane.control.inbox.open());
    }

    /** Whether the address vector is the one that was wished for. */
    boolean hasNamedVector() {
        return named;
    }

    /** Makes the owner of these addresses the next process. */
    void add(List<Address> owner) {
        long[] peers = IntStream.range(0, lanes.length)
                .mapToLong(i -> lanes[i].locked(() -> lanes[i].peers.insert(owner.get(i))))
                .toArray();
        IntStream.range(0, lanes.length).forEach(i -> lanes[i].lockedRun(() -> lanes[i].peers.add(peers[i])));
    }

    private Outlets openContexts(int spare, @Nullable NamedVector wish) {
        Domain domain = fabric.openDomain(choice.offer());
        AddressVector vector = openVector(domain, wish);
        List<CompletionQueue> queues =
                Stream.generate(domain::openCompletionQueue).limit(lanes.length).toList();
        ScalableEndpoint scalable = domain.openScalableEndpoint(IntStream.range(0, lanes.length + spare)
                .mapToObj(i -> options(queues.get(i < lanes.length ? i : 0), vector))
                .toList());
        ReentrantLock lock = newLock();
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = new Lane(choice, ranks, domain, queues.get(i), scalable.context(i), new Peers(vector, i), lock);
            addresses.add(scalable.address());
        }
        return new Outlets(
                lanes[0],
                vector,
                IntStream.range(lanes.length, lanes.length + spare)
                        .mapToObj(scalable::context)
                        .toList());
    }

    private Outlets openDomains(@Nullable NamedVector wish) {
        List<AddressVector> vectors = new ArrayList<>();
        for (int i = 0; i < lanes.length; i++) {
            Domain domain = fabric.openDomain(choice.offer());
            AddressVector vector = openVector(domain, wish);
            CompletionQueue queue = domain.openCompletionQueue();
            Endpoint endpoint = domain.openEndpoint(options(queue, vector));
            lanes[i] = new Lane(choice, ranks, domain, queue, endpoint, new Peers(vector, 0), newLock());
            addresses.add(endpoint.address());
            vectors.add(vector);
        }
        return new Outlets(lanes[0], vectors.getFirst(), List.of());
    }

    private AddressVector openVector(Domain domain, @Nullable NamedVector wish) {
        if (wish == null || !choice.offer().capabilities().contains(Capability.SHARED_ADDRESS_VECTOR)) {
            return domain.openAddressVector();
        }
        try {
            AddressVector vector = wish.maker
                    ? domain.createSharedAddressVector(wish.name)
                    : domain.openSharedAddressVector(wish.name);
            named = true;
            return vector;
        } catch (FabricException _) {
            return domain.openAddressVector();
        }
    }

    private static EndpointOptions options(CompletionQueue queue, AddressVector vector) {
        return EndpointOptions.on(queue)
                .peers(vector)
                .leastMultiReceiveSpace(Control.LONGEST)
                .build();
    }

    private @Nullable ReentrantLock newLock() {
        return threadSafe ? new ReentrantLock() : null;
    }

    @Override
    public void close() {
        fabric.close();
    }
}
