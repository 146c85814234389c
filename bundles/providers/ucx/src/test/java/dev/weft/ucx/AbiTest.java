package dev.weft.ucx;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.io.Writer;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Has the C compiler check every offset, size and constant of the Java side and the fragment against UCX's headers. */
class AbiTest {
    private static final String HEADERS = "#include <stddef.h>\n#include <ucp/api/ucp.h>\n";

    /** What is assumed without a name in {@link Abi}. */
    private static final List<String> UNNAMED = List.of(
            "offsetof(ucp_am_recv_param_t, recv_attr) == 0",
            "sizeof(((ucp_am_recv_param_t *) 0)->recv_attr) == 8",
            "UCP_AM_RECV_ATTR_FLAG_RNDV == 1 << 17",
            "offsetof(ucp_request_param_t, op_attr_mask) == 0",
            "sizeof(((ucp_request_param_t *) 0)->op_attr_mask) == 4",
            "sizeof(ucp_request_param_t) <= " + Abi.STRUCTURE_BYTES,
            "sizeof(ucs_thread_mode_t) == 4",
            "sizeof(ucp_err_handling_mode_t) == 4");

    @Test
    void systemHeadersAgree() throws Exception {
        assumeTrue(
                complaints(Stream.of(), "/usr/include").isEmpty() || System.getenv("WEFT_FULL_TESTS") != null,
                "this test needs a C compiler and UCX's headers");
        assertThat(complaints(assumptions(), "/usr/include")).isEmpty();
        assertThat(complaints(Stream.of("UCS_OK == 1"), "/usr/include")).contains("UCS_OK == 1");
    }

    @Test
    void currentHeadersAgree() throws Exception {
        String libraries = System.getenv("WEFT_UCX_LIB");
        assumeTrue(libraries != null || System.getenv("WEFT_FULL_TESTS") != null, "this test needs WEFT_UCX_LIB");
        assertThat(complaints(
                        Stream.concat(assumptions(), Stream.of("UCP_API_MINOR == 22")), libraries + "/../include"))
                .isEmpty();
    }

    private static Stream<String> assumptions() {
        Stream<String> named = Stream.of(Abi.values()).map(each -> "(" + each.expression + ") == " + each.value);
        Stream<String> structures = Stream.of("params", "worker_params", "ep_params", "am_handler_param")
                .map(name -> "offsetof(ucp_%s_t, field_mask) == 0 && sizeof(ucp_%1$s_t) <= %d"
                        .formatted(name, Abi.STRUCTURE_BYTES));
        return Stream.of(named, structures, UNNAMED.stream()).flatMap(each -> each);
    }

    private static String complaints(Stream<String> conditions, String headers) throws InterruptedException {
        String source = conditions
                .map(condition -> "_Static_assert(" + condition + ", \"" + condition + "\");\n")
                .collect(joining("", HEADERS, ""));
        try {
            Process compiler = new ProcessBuilder("cc", "-fsyntax-only", "-w", "-I", headers, "-xc", "-")
                    .redirectErrorStream(true)
                    .start();
            try (Writer input = compiler.outputWriter()) {
                input.write(source);
            }
            String output = compiler.inputReader().lines().collect(joining("\n"));
            return compiler.waitFor() == 0 ? "" : "failed: " + output;
        } catch (IOException e) {
            return e.toString();
        }
    }
}
