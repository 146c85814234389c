package dev.weft.registry.negotiation;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.Limit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Each row gives what a provider can do, what the hints ask, and the outcome. */
class NegotiationTest {
    private static final ApiVersion OLD = new ApiVersion(1, 4);

    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            capabilities=MESSAGE                ! capabilities=MESSAGE+RMA+SOURCE     ! capabilities: lacks FI_RMA|FI_SOURCE
            modes=CONTEXT+MESSAGE_PREFIX        ! modes=CONTEXT+CONTEXT2              ! modes: requires FI_MSG_PREFIX
            modes=CONTEXT                       !                                     ! modes: requires FI_CONTEXT
            addressFormat=IPV6                  ! addressFormat=IPV4                  ! address format: asked FI_SOCKADDR_IN, offers FI_SOCKADDR_IN6
            addressFormat=IPV4                  ! addressFormat=IPV6                  ! address format: asked FI_SOCKADDR_IN6, offers FI_SOCKADDR_IN
            addressFormat=SOCKET                ! addressFormat=INFINIBAND            ! address format: asked FI_SOCKADDR_IB, offers FI_SOCKADDR
            addressFormat=TEXT                  ! addressFormat=SOCKET                ! address format: asked FI_SOCKADDR, offers FI_ADDR_STR
            endpointType=DATAGRAM               ! endpointType=CONNECTED              ! endpoint type: asked FI_EP_MSG, offers FI_EP_DGRAM
            protocol=RXM                        ! protocol=XNET                       ! protocol: asked XNET, offers RXM
            threading=OBJECT                    ! threading=SAFE                      ! threading: asked FI_THREAD_SAFE, offers FI_THREAD_FID
            threading=COMPLETION                ! threading=ENDPOINT                  ! threading: asked FI_THREAD_ENDPOINT, offers FI_THREAD_COMPLETION
            threading=DOMAIN                    ! threading=COMPLETION                ! threading: asked FI_THREAD_COMPLETION, offers FI_THREAD_DOMAIN
            progress=MANUAL                     ! progress=AUTOMATIC                  ! progress: asked FI_PROGRESS_AUTO, offers FI_PROGRESS_MANUAL
            controlProgress=MANUAL              ! controlProgress=AUTOMATIC           ! control progress: asked FI_PROGRESS_AUTO, offers FI_PROGRESS_MANUAL
            resourceManagement=DISABLED         ! resourceManagement=ENABLED          ! resource management: asked FI_RM_ENABLED, offers FI_RM_DISABLED
            addressVectorType=MAP               ! addressVectorType=TABLE             ! address vector type: asked FI_AV_TABLE, offers FI_AV_MAP
            capabilities=LOCAL_PEERS            ! domainCapabilities=REMOTE_PEERS     ! domain capabilities: lacks FI_REMOTE_COMM
            domainModes=RESTRICTED_COMPLETION   !                                     ! domain modes: requires FI_RESTRICTED_COMP
            capabilities=MESSAGE                ! transmit.capabilities=TAGGED        ! transmit capabilities: lacks FI_TAGGED
            capabilities=RMA+MESSAGE receive.capabilities=MESSAGE ! receive.capabilities=RMA ! receive capabilities: lacks FI_RMA
            receive.modes=CONTEXT               ! modes=CONTEXT receive.modes=CONTEXT2 ! receive modes: requires FI_CONTEXT
            transmit.operationFlags=COMPLETION  ! transmit.operationFlags=DELIVERY_COMPLETE ! transmit operation flags: lacks FI_DELIVERY_COMPLETE
            receive.operationFlags=COMPLETION   ! receive.operationFlags=MULTI_RECEIVE ! receive operation flags: lacks FI_MULTI_RECV
            transmit.messageOrder=SEND_AFTER_SEND ! transmit.messageOrder=READ_AFTER_WRITE ! transmit message order: lacks FI_ORDER_RAW
                                                ! receive.completionOrder=DATA        ! receive completion order: lacks FI_ORDER_DATA
            receive.shared=true                 ! transmit.shared=true                ! transmit context: asked a shared one, offers a private one
            INJECT_SIZE=4096                    ! INJECT_SIZE=8192                    ! inject size: asked 8192, offers 4096
            TRANSMIT_CONTEXTS=9 MOST_TRANSMIT_CONTEXTS=4 ! TRANSMIT_CONTEXTS=5        ! transmit contexts: asked 5, offers 4
            protocol=A DATA_SIZE=4              ! protocol=B DATA_SIZE=8              ! protocol: asked B, offers A, and data size: asked 8, offers 4
            """)
    void declined(String offered, String asked, String reason) {
        assertThat(Mismatch.describe(mismatches(offered, asked, ApiVersion.CURRENT)))
                .isEqualTo(reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            capabilities=MESSAGE+TAGGED+SOURCE  !                                     ! capabilities=MESSAGE+TAGGED+SOURCE
            capabilities=MESSAGE+TAGGED+SOURCE  ! capabilities=SOURCE                 ! capabilities=MESSAGE+TAGGED+SOURCE
            capabilities=MESSAGE+TAGGED+SOURCE+DIRECTED_RECEIVE ! capabilities=TAGGED ! capabilities=TAGGED+SOURCE
            capabilities=MESSAGE+RMA+READ+WRITE+RECEIVE+SEND ! capabilities=MESSAGE   ! capabilities=MESSAGE+RECEIVE+SEND
            capabilities=MESSAGE+RMA+READ+WRITE+RECEIVE+SEND ! capabilities=RMA+WRITE ! capabilities=RMA+WRITE
            capabilities=TAGGED+SEND+NAMED_RECEIVE_CONTEXT+DIRECTED_RECEIVE ! capabilities=DIRECTED_RECEIVE ! capabilities=TAGGED+SEND+DIRECTED_RECEIVE
            capabilities=MESSAGE+RECEIVE+SEND   ! capabilities=SEND                   ! capabilities=MESSAGE+SEND
            capabilities=MESSAGE+RECEIVE+SEND+SOURCE+LOCAL_PEERS ! ! transmit.capabilities=MESSAGE+SEND receive.capabilities=MESSAGE+RECEIVE+SOURCE domainCapabilities=LOCAL_PEERS
            capabilities=MESSAGE+TAGGED+SOURCE  ! transmit.capabilities=TAGGED+SOURCE ! transmit.capabilities=TAGGED receive.capabilities=MESSAGE+TAGGED+SOURCE
            capabilities=MESSAGE+RMA+TAGGED     ! capabilities=MESSAGE receive.capabilities=RMA ! capabilities=MESSAGE+RMA receive.capabilities=RMA
            modes=CONTEXT                       ! modes=CONTEXT+MESSAGE_PREFIX        ! modes=CONTEXT transmit.modes=CONTEXT
            transmit.modes=CONTEXT              ! modes=CONTEXT                       ! modes= transmit.modes=CONTEXT receive.modes=
            addressFormat=IPV6                  ! addressFormat=SOCKET                ! addressFormat=IPV6
            addressFormat=IPV4                  ! addressFormat=IP                    ! addressFormat=IPV4
            addressFormat=SOCKET                ! addressFormat=IPV6                  ! addressFormat=IPV6
            addressFormat=INFINIBAND            ! addressFormat=IPV4                  ! addressFormat=IPV4
            addressFormat=EFA                   !                                     ! addressFormat=EFA
            protocol=XNET                       ! protocol=xnet                       ! protocol=XNET
            threading=OBJECT                    ! threading=DOMAIN                    ! threading=DOMAIN
            threading=DOMAIN progress=MANUAL    !                                     ! threading=DOMAIN progress=MANUAL controlProgress=MANUAL
            progress=AUTOMATIC controlProgress=AUTOMATIC ! progress=MANUAL            ! progress=MANUAL controlProgress=AUTOMATIC
            progress=AUTOMATIC                  ! controlProgress=MANUAL              ! progress=AUTOMATIC controlProgress=MANUAL
            resourceManagement=ENABLED          ! resourceManagement=DISABLED         ! resourceManagement=ENABLED
                                                ! addressVectorType=MAP               ! addressVectorType=MAP
            addressVectorType=TABLE             !                                     ! addressVectorType=TABLE
            transmit.operationFlags=COMPLETION+INJECT ! transmit.operationFlags=INJECT ! transmit.operationFlags=INJECT
            receive.messageOrder=READ_AFTER_READ+SEND_AFTER_SEND ! receive.messageOrder=SEND_AFTER_SEND ! receive.messageOrder=READ_AFTER_READ+SEND_AFTER_SEND
            transmit.shared=true receive.shared=true ! receive.shared=true            ! transmit.shared=false receive.shared=true
            INJECT_SIZE=64 RECEIVES=9 MESSAGE_SIZE=99 ! INJECT_SIZE=8 RECEIVES=0 MESSAGE_SIZE=9 ! INJECT_SIZE=8 RECEIVES=9 MESSAGE_SIZE=99
            RECEIVE_CONTEXTS=1 MOST_RECEIVE_CONTEXTS=4 ! RECEIVE_CONTEXTS=4           ! RECEIVE_CONTEXTS=4
            UNEXPECTED_BYTES=99999999           !                                     ! UNEXPECTED_BYTES=4194304
            UNEXPECTED_BYTES=99999999           ! UNEXPECTED_BYTES=0                  ! UNEXPECTED_BYTES=0
            UNEXPECTED_BYTES=5                  !                                     ! UNEXPECTED_BYTES=5
            """)
    void granted(String offered, String asked, String expected) {
        assertThat(mismatches(offered, asked, ApiVersion.CURRENT)).isEmpty();
        assertThat(Table.project(narrow(offered, asked, ApiVersion.CURRENT), expected))
                .isEqualTo(expected);
    }

    /** The provider does RMA. An empty outcome is a refusal. */
    @ParameterizedTest
    @CsvSource(delimiter = '!', textBlock = """
            # API ! the provider's modes          ! accepted              ! other hints              ! granted         ! as a mode
            1.4   ! ''                            ! ''                    !                          ! SCALABLE        ! ''
            1.4   ! BASIC                         ! ''                    !                          ! SCALABLE        ! ''
            1.4   ! BASIC                         ! BASIC                 !                          ! BASIC           ! ''
            1.4   ! ''                            ! BASIC                 !                          !                 !
            1.4   ! BASIC+PROVIDER_KEY            ! ''                    !                          ! BASIC           ! ''
            1.4   ! BASIC+PROVIDER_KEY            ! SCALABLE              !                          !                 !
            1.4   ! PROVIDER_KEY                  ! ''                    !                          !                 !
            1.4   ! PROVIDER_KEY                  ! PROVIDER_KEY          !                          !                 !
            1.4   ! BASIC                         ! BASIC+SCALABLE        !                          !                 !
            1.4   ! BASIC+ENDPOINT                ! BASIC                 !                          !                 !
            1.4   ! LOCAL                         ! SCALABLE              !                          !                 !
            1.4   ! LOCAL                         ! SCALABLE              ! modes=LOCAL_REGISTRATION ! SCALABLE        ! LOCAL_REGISTRATION
            1.5   ! ''                            ! LOCAL+ALLOCATED       !                          ! ''              ! ''
            1.5   ! BASIC+LOCAL+ALLOCATED         ! LOCAL+RAW+ALLOCATED   !                          ! LOCAL+ALLOCATED ! ''
            1.5   ! LOCAL+ALLOCATED               ! LOCAL                 !                          !                 !
            1.5   ! PROVIDER_KEY                  ! ''                    !                          !                 !
            1.5   ! LOCAL                         ! ''                    ! modes=LOCAL_REGISTRATION !                 !
            1.5   ! PROVIDER_KEY+ALLOCATED        ! ''                    ! capabilities=MESSAGE     ! ''              ! ''
            1.5   ! LOCAL+PROVIDER_KEY            ! LOCAL                 ! capabilities=RMA+READ    ! LOCAL           ! ''
            1.5   ! BASIC+VIRTUAL_ADDRESS         ! BASIC                 !                          ! BASIC           ! ''
            1.5   ! VIRTUAL_ADDRESS               ! BASIC                 !                          !                 !
            1.5   ! BASIC+VIRTUAL_ADDRESS+LOCAL   ! BASIC                 !                          !                 !
            1.5   ! BASIC+VIRTUAL_ADDRESS+LOCAL   ! BASIC+LOCAL           !                          ! BASIC+LOCAL     ! ''
            1.5   ! BASIC+VIRTUAL_ADDRESS+LOCAL   ! BASIC                 ! modes=LOCAL_REGISTRATION ! BASIC           ! LOCAL_REGISTRATION
            1.5   ! BASIC+VIRTUAL_ADDRESS         ! SCALABLE              !                          !                 !
            """)
    void registrationModes(
            String version, String duties, String accepted, String hints, String granted, String asMode) {
        ApiVersion api = version.equals("1.4") ? OLD : new ApiVersion(1, 5);
        String offered = "capabilities=MESSAGE+RMA+READ+REMOTE_READ registrationModes=" + duties;
        String asked = "registrationModes=" + accepted + " " + requireNonNullElse(hints, "");

        assertThat(mismatches(offered, asked, api).isEmpty()).isEqualTo(granted != null);
        if (granted != null) {
            String expected = "registrationModes=" + granted + " modes=" + asMode;
            assertThat(Table.project(narrow(offered, asked, api), expected)).isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @EnumSource(Limit.class)
    void everyLimitIsChecked(Limit limit) {
        String offered = Stream.of(Limit.values()).map(each -> each + "=5").collect(joining(" "));

        assertThat(mismatches(offered, limit + "=5", ApiVersion.CURRENT)).isEmpty();
        assertThat(Mismatch.describe(mismatches(offered, limit + "=6", ApiVersion.CURRENT)))
                .endsWith(": asked 6, offers 5");
    }

    @Test
    void whatCameWithApi15IsNotCheckedForOlderPrograms() {
        String asked = "COUNTERS=1 REGION_VECTORS=1 domainCapabilities=REMOTE_PEERS";

        assertThat(mismatches("domainModes=RESTRICTED_COMPLETION", asked, OLD)).isEmpty();
        assertThat(mismatches("domainModes=RESTRICTED_COMPLETION", asked, ApiVersion.CURRENT))
                .hasSize(4);
    }

    private static List<Mismatch> mismatches(String offered, String asked, ApiVersion api) {
        return Checks.mismatches(Table.attributes(offered), Table.attributes(asked), api);
    }

    private static Attributes narrow(String offered, String asked, ApiVersion api) {
        return Narrowing.narrow(Table.attributes(offered), Table.attributes(asked), api);
    }
}
