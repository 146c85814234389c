package com.example.unix;

import static java.util.Objects.requireNonNull;

import dev.weft.api.Address;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.engine.Peer;
import dev.weft.engine.Route;
import dev.weft.engine.Sink;
import dev.weft.engine.Transport;
import dev.weft.spi.Activity;
import dev.weft.spi.Closing;
import dev.weft.spi.Scheduler;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** One endpoint: a socket in a private folder, and a connection for each direction to each peer. */
final class UnixTransport implements Transport, Activity {
    final Sink sink;
    final Scheduler scheduler;
    final Set<Inlet> inlets = new LinkedHashSet<>();

    private final Map<Peer, Outlet> outlets = new HashMap<>();
    private final Path socket;
    private final ServerSocketChannel listener;

    UnixTransport(Sink sink, Scheduler scheduler) {
        this.sink = sink;
        this.scheduler = scheduler;
        try {
            socket = Files.createTempDirectory("weft-unix-").resolve("socket");
            listener = ServerSocketChannel.open(StandardProtocolFamily.UNIX)
                    .bind(UnixDomainSocketAddress.of(socket), 4096);
            scheduler.watch(listener, SelectionKey.OP_ACCEPT, this::accept);
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot listen: " + e, e);
        }
        scheduler.attach(this);
    }

    @Override
    public Address address() {
        return new Address(UnixProvider.SCHEME + socket);
    }

    @Override
    public Route routeTo(Peer peer) {
        return outlets.computeIfAbsent(peer, _ -> new Outlet(this, peer));
    }

    @Override
    public void disconnect(Peer peer, FabricException cause) {
        Optional.ofNullable(outlets.remove(peer)).ifPresent(outlet -> outlet.close(cause));
        List.copyOf(inlets).stream().filter(inlet -> peer.equals(inlet.peer)).forEach(inlet -> inlet.close(cause));
    }

    @Override
    public void resume() {
        inlets.forEach(inlet -> inlet.resumed = true);
        scheduler.requestProgress();
    }

    @Override
    public int progress() {
        scheduler.pollChannels();
        List.copyOf(inlets).stream().filter(inlet -> inlet.resumed).forEach(Inlet::read);
        List<Outlet> broken = outlets.values().stream()
                .filter(outlet -> outlet.failure != null)
                .toList();
        for (Outlet outlet : broken) {
            accept(); // what the peer sent before it went comes first
            List.copyOf(inlets).forEach(Inlet::read);
            FabricException cause = requireNonNull(outlet.failure);
            outlets.remove(outlet.peer);
            sink.lost(outlet.peer, cause);
            outlet.close(cause);
        }
        return broken.size();
    }

    @Override
    public boolean prepareToSleep() {
        return progress() == 0;
    }

    @Override
    public void tick() {}

    @Override
    public void close(FabricException cause) {
        scheduler.detach(this);
        Closing.quietly(listener);
        outlets.values().forEach(outlet -> outlet.close(cause));
        List.copyOf(inlets).forEach(inlet -> inlet.close(cause));
        var _ = socket.toFile().delete() && socket.toFile().getParentFile().delete();
    }

    private void accept() {
        try {
            for (SocketChannel channel; (channel = listener.accept()) != null; ) {
                inlets.add(new Inlet(this, channel));
            }
        } catch (IOException _) {
            // The caller stays in the backlog until there is a descriptor for it.
        }
    }
}
