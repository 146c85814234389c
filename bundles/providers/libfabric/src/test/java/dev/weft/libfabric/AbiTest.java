package dev.weft.libfabric;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.weft.api.AtomicOperation;
import dev.weft.api.AtomicType;
import java.io.IOException;
import java.io.Writer;
import java.lang.reflect.Field;
import java.util.Locale;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Has the C compiler check every offset and constant of the Java side against libfabric's own headers. */
class AbiTest {
    private static final String HEADERS = Stream.of("fabric", "fi_atomic", "fi_cm", "fi_errno", "fi_rma", "fi_tagged")
            .map(name -> "#include <rdma/" + name + ".h>\n")
            .collect(joining("", "#include <stddef.h>\n", ""));

    @Test
    void systemHeadersAgree() throws Exception {
        boolean present = complaints(HEADERS, "/usr/include").isEmpty();
        assumeTrue(
                present || System.getenv("WEFT_FULL_TESTS") != null,
                "this test needs a C compiler and libfabric's headers");
        assertThat(complaints(HEADERS + assertions(), "/usr/include")).isEmpty();
        assertThat(complaints(HEADERS + equal("offsetof(struct fi_info, caps)", 0), "/usr/include"))
                .contains("static assertion failed");
    }

    @Test
    void otherHeadersAgree() throws Exception {
        String folder = System.getenv().getOrDefault("WEFT_LIBFABRIC_INCLUDE", "");
        assumeTrue(!folder.isEmpty(), "this test needs the headers of libfabric 2 in WEFT_LIBFABRIC_INCLUDE");
        assertThat(complaints(HEADERS + equal("FI_MAJOR_VERSION", 2) + assertions(), folder))
                .isEmpty();
    }

    @SuppressWarnings("EnumOrdinal") // the bridge passes them to C
    private static String assertions() throws IllegalAccessException {
        StringBuilder all = new StringBuilder();
        for (Class<?> structure : Abi.class.getDeclaredClasses()) {
            String name = "struct "
                    + structure
                            .getSimpleName()
                            .replaceAll("(?<=.)(?=[A-Z])", "_")
                            .toLowerCase(Locale.ROOT);
            for (Field field : structure.getDeclaredFields()) {
                String member = field.getName().toLowerCase(Locale.ROOT);
                all.append(equal(
                        member.equals("sizeof") ? "sizeof(" + name + ")" : "offsetof(" + name + ", " + member + ")",
                        field.getLong(null)));
            }
        }
        for (Field constant : Fi.class.getDeclaredFields()) {
            all.append(equal("FI_" + constant.getName(), constant.getLong(null)));
        }
        for (AtomicOperation operation : AtomicOperation.values()) {
            all.append(equal(operation.symbol(), operation.ordinal()));
        }
        for (AtomicType type : AtomicType.values()) {
            all.append(equal("FI_" + type, type.ordinal()));
        }
        return all.toString();
    }

    private static String equal(String expression, long value) {
        return "_Static_assert((" + expression + ") == " + value + "ULL, \"" + expression + "\");\n";
    }

    private static String complaints(String source, String folder) throws InterruptedException {
        try {
            Process compiler = new ProcessBuilder("cc", "-fsyntax-only", "-w", "-I", folder, "-xc", "-")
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
