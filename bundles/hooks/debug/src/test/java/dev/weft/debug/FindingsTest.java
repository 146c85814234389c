package dev.weft.debug;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weft.api.Report;
import dev.weft.spi.Log;
import dev.weft.spi.NameFilter;
import java.util.List;
import org.junit.jupiter.api.Test;

class FindingsTest {
    private record Frame(int getLineNumber) implements StackWalker.StackFrame {
        @Override
        public String getClassName() {
            return "Program\u001b";
        }

        @Override
        public String getMethodName() {
            return "main";
        }

        @Override
        public Class<?> getDeclaringClass() {
            return Frame.class;
        }

        @Override
        public int getByteCodeIndex() {
            return 0;
        }

        @Override
        public String getFileName() {
            return "Program.java";
        }

        @Override
        public boolean isNativeMethod() {
            return false;
        }

        @Override
        public StackTraceElement toStackTraceElement() {
            throw new UnsupportedOperationException();
        }
    }

    @Test
    void listsSomeCallSitesAndCountsThemAll() {
        Log.follow(new Log.Policy(System.Logger.Level.ERROR, NameFilter.ALL, NameFilter.ALL));
        Findings findings = new Findings();
        for (int i = 0; i < 2000; i++) {
            findings.add(Mistake.STUCK, 7, new CallStack(List.of(new Frame(i % 1000))), () -> "text");
        }
        Report report = findings.report(0);
        assertThat(report.tables().getFirst().rows()).containsExactly(List.of(0L, 0L, 2000L));
        assertThat(report.tables().getLast().rows())
                .hasSize(256)
                .startsWith(List.of("stuck", 2L, 7L, "Program?.main(Program.java:0)"));
        assertThat(report.notes()).hasSize(257).endsWith("1488 more findings at other call sites are only counted.");
        findings.reset();
        assertThat(findings.report(0).isEmpty()).isTrue();
    }
}
