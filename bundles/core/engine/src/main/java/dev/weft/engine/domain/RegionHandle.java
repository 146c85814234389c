package dev.weft.engine.domain;

import dev.weft.api.Capability;
import dev.weft.api.Flags;
import dev.weft.api.MemoryRegion;
import dev.weft.api.Offer;
import dev.weft.api.RegionOptions;
import dev.weft.api.RegistrationMode;
import dev.weft.spi.Enrolment;
import dev.weft.spi.Region;
import java.lang.foreign.MemorySegment;
import java.util.OptionalLong;

/** The region that a program holds. */
record RegionHandle(Gate gate, Region region, long key, long address, MemorySegment segment) implements MemoryRegion {
    static MemoryRegion open(DomainHandle domain, MemorySegment memory, RegionOptions options) {
        Offer offer = domain.offer();
        if ((options.rights() & Flags.REMOTE_READ) != 0) {
            CallRules.require(offer, Capability.REMOTE_READ);
        }
        boolean shared = !DomainHandle.isSingleThreaded(offer);
        if ((options.rights() & Flags.REMOTE_WRITE) != 0) {
            CallRules.require(offer, Capability.REMOTE_WRITE);
            BufferRules.checkWritable(memory, 0, 0, shared);
        } else {
            BufferRules.check(memory, 0, 0, shared);
        }
        boolean basic = offer.attributes().registrationModes().contains(RegistrationMode.BASIC);
        long address = basic || options.virtualAddressing() ? memory.address() : 0;
        OptionalLong key = basic ? OptionalLong.empty() : options.key();
        return domain.gate().call(() -> {
            domain.checkUsable();
            Enrolment enrolment = domain.source().enrol(offer, domain.scheduler(), memory, options);
            // An enrolled region is in the table only to be closed with its memory or its domain.
            Region region = domain.regions()
                    .add(memory, 0, memory.byteSize(), address, enrolment == null ? options.rights() : 0, key);
            if (enrolment == null) {
                return new RegionHandle(domain.gate(), region, region.key(), address, memory);
            }
            region.onClose(enrolment::close);
            return new RegionHandle(domain.gate(), region, enrolment.key(), enrolment.address(), memory);
        });
    }

    @Override
    public void close() {
        gate.visit(region::close);
    }

    /** Without the key, which is a secret. */
    @Override
    public String toString() {
        return "a region of " + segment.byteSize() + " bytes";
    }
}
