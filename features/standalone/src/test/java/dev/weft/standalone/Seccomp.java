package dev.weft.standalone;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;

/** Does to the calling thread what a container's default profile does. */
final class Seccomp {
    private static final int LOAD_NUMBER = 0x20;
    private static final int JUMP_IF_EQUAL = 0x15;
    private static final int RETURN = 0x06;
    private static final int ALLOW = 0x7FFF0000;
    private static final int FAIL_WITH_EPERM = 0x00050001;
    private static final int PR_SET_SECCOMP = 22;
    private static final int PR_SET_NO_NEW_PRIVS = 38;

    private Seccomp() {}

    @SuppressWarnings("restricted")
    static void forbidCopyingBetweenProcesses() throws Throwable {
        int processVmReadv = System.getProperty("os.arch").equals("aarch64") ? 270 : 310;
        MemorySegment filter = Arena.global()
                .allocateFrom(
                        JAVA_LONG,
                        instruction(LOAD_NUMBER, 0, 0),
                        instruction(JUMP_IF_EQUAL, 2, processVmReadv),
                        instruction(JUMP_IF_EQUAL, 1, processVmReadv + 1),
                        instruction(RETURN, 0, ALLOW),
                        instruction(RETURN, 0, FAIL_WITH_EPERM));
        MemorySegment program =
                Arena.global().allocateFrom(JAVA_LONG, filter.byteSize() / Long.BYTES, filter.address());
        Linker linker = Linker.nativeLinker();
        MethodHandle prctl = linker.downcallHandle(
                linker.defaultLookup().findOrThrow("prctl"),
                FunctionDescriptor.of(JAVA_INT, JAVA_INT, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG),
                Linker.Option.firstVariadicArg(1));
        assertThat((int) prctl.invokeExact(PR_SET_NO_NEW_PRIVS, 1L, MemorySegment.NULL, 0L, 0L))
                .isZero();
        assertThat((int) prctl.invokeExact(PR_SET_SECCOMP, 2L, program, 0L, 0L)).isZero();
    }

    private static long instruction(int code, int skipIfTrue, int operand) {
        return code | (long) skipIfTrue << 16 | (long) operand << 32;
    }
}
