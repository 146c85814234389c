package dev.weft.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.Capability;
import dev.weft.api.DomainMemory;
import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Flags;
import dev.weft.api.Guarantee;
import dev.weft.api.MemoryRegion;
import dev.weft.api.RegionOptions;
import dev.weft.api.RegistrationMode;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Addresses, keys and the end of a region. */
@Scenario(needs = Capability.RMA)
@SuppressWarnings("MustBeClosedChecker") // closing too early is the point
final class RegionScenarios extends OneSidedScenarios {
    RegionScenarios(Lab lab) {
        super(lab);
    }

    @Scenario
    void peersGiveOffsetsUnlessTheRegionAsksForAddresses(Backing backing) {
        relyOn(Guarantee.CHOICE_OF_ADDRESSING);
        MemoryRegion byOffset = region(backing, 64);
        MemoryRegion byAddress = receiver.domain()
                .register(byOffset.segment().asSlice(16), RegionOptions.READ_WRITE.withVirtualAddressing());
        assertThat(byOffset.address()).isZero();
        assertThat(byAddress.address()).isEqualTo(byOffset.segment().address() + 16);
        for (int round = 0; round < 3; round++) {
            byte[] bytes = lab.bytes(8);
            write(bytes, byAddress, 4);
            assertThat(read(8, byOffset, 20)).isEqualTo(bytes);
        }
        postRead(1, byAddress, -byAddress.address(), Flags.NONE, 0);
        assertDenied();
    }

    @Scenario
    void basicRegistrationMeansAddressesAndTheProvidersKeys() {
        relyOn(Guarantee.CHOICE_OF_ADDRESSING);
        Node basic =
                lab.node(hints -> hints.attributes(each -> each.registrationModes(Set.of(RegistrationMode.BASIC))));
        lab.link(sender, basic);
        MemorySegment memory = Backing.NATIVE.allocate(basic, 8);
        MemoryRegion region = basic.domain().register(memory, RegionOptions.READ_WRITE.withKey(7));
        assertThat(region.key()).isNotEqualTo(7);
        byte[] bytes = lab.bytes(8);
        sender.endpoint().write(bytes, 0, 8, sender.peer(basic), memory.address(), region.key(), 0, 0, 0);
        lab.next(sender).succeeded();
        assertSame(memory, bytes);
    }

    @Scenario
    void randomKeysDifferInEveryBitAndEachFindsItsRegion() {
        List<MemoryRegion> regions = new ArrayList<>(Stream.generate(() -> region(Backing.heapIfPossible(offer()), 8))
                .limit(200)
                .toList());
        assertThat(regions.stream().mapToLong(MemoryRegion::key).reduce(0, (all, key) -> all | key))
                .isEqualTo(-1);
        assertThat(regions.stream().mapToLong(MemoryRegion::key).reduce(-1, (all, key) -> all & key))
                .isZero();
        regions.subList(0, 100).forEach(MemoryRegion::close);
        for (MemoryRegion region : regions.subList(100, 200)) {
            assertThat(fill(region.segment())).isEqualTo(read(8, region, 0));
        }
    }

    @Scenario
    void pickedKeyIsTakenUntilItsRegionClosesAndThenMeansTheNext(Backing backing) {
        relyOn(Guarantee.PICKED_KEYS);
        receiver.peer(sender);
        for (long key : new long[] {0, 0, -1}) {
            RegionOptions options = RegionOptions.READ_WRITE.withKey(key);
            try (MemoryRegion region = region(backing, 8, options)) {
                assertThat(region.key()).isEqualTo(key);
                assertThatThrownBy(() -> region(backing, 8, options))
                        .isInstanceOfSatisfying(
                                FabricException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.KEY_IN_USE));
                byte[] bytes = lab.bytes(8);
                write(bytes, region, 0);
                assertSame(region.segment(), bytes);
                warmUp(region);
            }
        }
    }

    @Scenario(except = EndpointType.CONNECTED)
    void pickedKeyServesOnlyPeersInTheAddressVector(Backing backing) {
        relyOn(Guarantee.PICKED_KEYS);
        MemoryRegion region = region(backing, 8, RegionOptions.READ_WRITE.withKey(1));
        postWrite(lab.bytes(8), region, 0, Flags.NONE, 0);
        assertDenied();

        long number = receiver.peer(sender);
        warmUp(region);
        receiver.peers().remove(number);
        postWrite(lab.bytes(8), region, 0, Flags.NONE, 0);
        assertDenied();
        assertSame(region.segment(), new byte[8]);
    }

    @Scenario
    void closeRevokesTheKey(Backing backing) {
        MemoryRegion region = region(backing, 8);
        warmUp(region);
        region.close();
        region.close();
        byte[] secret = fill(region.segment());

        postWrite(new byte[8], region, 0, Flags.NONE, 0);
        assertDenied();
        byte[] copy = postRead(8, region, 0, Flags.NONE, 0);
        assertDenied();
        assertSame(region.segment(), secret);
        assertThat(copy).containsOnly(0);
    }

    @Scenario
    void writeThatIsUnderWayTouchesNothingAfterTheClose(Backing backing) {
        MemoryRegion region = region(backing, 8 * LARGE);
        byte[] ones = new byte[8 * LARGE];
        Arrays.fill(ones, (byte) 1);
        postWrite(ones, region, 0, Flags.NONE, 0);
        lab.pollUntil(() -> firstWord(region.segment()) != 0 || !sender.done().isEmpty());
        region.close();
        boolean whole = region.segment().mismatch(MemorySegment.ofArray(ones)) == -1;
        region.segment().fill((byte) 0);

        Done done = lab.next(sender);
        if (!whole || done.error() != null) {
            recoverFrom(done);
        }
        assertSame(region.segment(), new byte[8 * LARGE]);
    }

    @Scenario
    void readThatIsUnderWaySeesNothingAfterTheClose(Backing backing) {
        MemoryRegion region = region(backing, 8 * LARGE);
        region.segment().fill((byte) 1);
        byte[] copy = postRead(8 * LARGE, region, 0, Flags.NONE, 0);
        lab.pollUntil(() -> copy[0] != 0 || !sender.done().isEmpty());
        region.close();
        region.segment().fill((byte) 2);

        Done done = lab.next(sender);
        if (done.error() != null) {
            recoverFrom(done);
        }
        assertThat(IntStream.range(0, copy.length)
                        .filter(i -> done.error() == null ? copy[i] != 1 : copy[i] == 2)
                        .findFirst())
                .as("first wrong byte")
                .isEmpty();
    }

    @Scenario
    void freeingDomainMemoryRevokesItsRegions() {
        DomainMemory memory = receiver.domain().allocate(4096);
        MemoryRegion region = receiver.domain().register(memory.segment(), RegionOptions.READ_WRITE);
        warmUp(region);
        memory.close();
        postWrite(new byte[8], region, 0, Flags.NONE, 0);
        assertDenied();
    }

    @Scenario
    void regionWhoseArenaWasClosedFailsAccessesAndNothingElse() {
        relyOn(Guarantee.ANY_MEMORY_AS_REGION);
        Arena arena = Arena.ofShared();
        MemoryRegion region = receiver.domain().register(arena.allocate(LARGE), RegionOptions.READ_WRITE);
        warmUp(region);
        arena.close();
        for (int size : new int[] {8, LARGE}) {
            postWrite(new byte[size], region, 0, Flags.NONE, 0);
            assertDenied();
            postRead(size, region, 0, Flags.NONE, 0);
            assertDenied();
        }
    }

    @Scenario
    void regionKeepsItsMemoryFromTheCollector() {
        byte[] bytes = lab.bytes(LARGE);
        MemoryRegion region = receiver.domain()
                .register(Arena.ofAuto().allocateFrom(ValueLayout.JAVA_BYTE, bytes), RegionOptions.READ_ONLY);
        long key = region.key();
        long address = region.address();
        region = null;
        System.gc();
        byte[] copy = new byte[LARGE];
        sender.endpoint().read(copy, 0, LARGE, sender.peer(receiver), address, key, 0, 0);
        lab.next(sender).succeeded();
        assertSame(MemorySegment.ofArray(copy), bytes);
    }

    @Scenario
    void readOnlyMemoryTakesOnlyTheRightToRead() {
        MemorySegment memory = Backing.heapIfPossible(offer())
                .allocate(receiver, 3)
                .copyFrom(MemorySegment.ofArray(new byte[] {1, 2, 3}))
                .asReadOnly();
        assertThatThrownBy(() -> receiver.domain().register(memory, RegionOptions.READ_WRITE))
                .hasMessageContaining("read-only");
        assertThat(read(2, receiver.domain().register(memory, RegionOptions.READ_ONLY), 1))
                .containsExactly(2, 3);
    }
}
