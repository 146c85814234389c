package dev.weft.standalone;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.EndpointType;
import dev.weft.api.ErrorCode;
import dev.weft.api.Flags;
import dev.weft.api.RegionOptions;
import dev.weft.conformance.Conformance;
import dev.weft.conformance.Done;
import dev.weft.conformance.Lab;
import dev.weft.conformance.Node;
import dev.weft.conformance.OfferConformance;
import java.io.IOException;
import java.net.InetAddress;
import java.net.NetworkInterface;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

/** Runs the conformance suite on the providers, as bundles in Felix. */
class ProvidersIT {
    /** Keeps the warning of each access that a scenario has denied out of the build's output. */
    @AutoClose
    final Warnings warnings = new Warnings();

    @Nested
    class Shm extends Conformance {
        @Override
        protected Lab openLab() {
            return Platform.lab("shm");
        }

        /** The suite also lets a denial end the connection, as C's protocols must. */
        @Test
        void deniedAccessFailsAlone() {
            try (Lab lab = openLab()) {
                Node node = lab.node();
                Node target = lab.node();
                long key = target.domain()
                        .register(target.domain().allocate(8).segment(), RegionOptions.READ_WRITE)
                        .key();
                for (int round = 0; round < 3; round++) {
                    LongStream.of(0, 1, 0)
                            .forEach(address -> node.endpoint()
                                    .write(new byte[8], 0, 8, node.peer(target), address, key, 0, Flags.NONE, 0));
                    assertThat(lab.next(node, 3)).extracting(Done::code).containsExactly(null, ErrorCode.ACCESS, null);
                }
            }
        }
    }

    @Nested
    class ShmOnOneThread extends Conformance {
        @Override
        protected Lab openLab() {
            return new Lab(Platform.registry(), () -> Platform.fastest("shm"));
        }
    }

    @Nested
    class ShmWithoutFragments extends Conformance {
        @Override
        protected Lab openLab() {
            return new Lab(Platform.registryWithoutFragments(), () -> Platform.fastest("shm"));
        }
    }

    @Nested
    class Tcp extends Conformance {
        @Override
        protected Lab openLab() {
            return Platform.lab("tcp");
        }
    }

    @Nested
    class TcpConnected extends OfferConformance {
        @Override
        protected Lab openLab() {
            return Setup.TCP_CONNECTED.lab();
        }
    }

    @Nested
    class Udp extends OfferConformance {
        @Override
        protected Lab openLab() {
            return Setup.UDP.lab();
        }
    }

    @Nested
    class UdpWithoutFragments extends OfferConformance {
        @Override
        protected Lab openLab() {
            return new Lab(
                    Platform.registryWithoutFragments(),
                    () -> Platform.fastest("udp").endpointType(EndpointType.DATAGRAM));
        }
    }

    @Nested
    class TcpOverIpv6OnOneThread extends Conformance {
        @BeforeAll
        static void needsIpv6() throws IOException {
            assumeTrue(NetworkInterface.getByInetAddress(InetAddress.ofLiteral("::1")) != null, "no IPv6 loopback");
        }

        @Override
        protected Lab openLab() {
            return new Lab(Platform.registry(), () -> Platform.fastest("tcp").localHost("::1"));
        }
    }
}
