package dev.weft.cli.doctor;

import dev.weft.api.Registry;
import dev.weft.embed.Weft;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Checks a host. */
@Command(
        name = "doctor",
        description = "Checks this host, and says how to mend what it finds. The status is 1 if anything needs that.",
        footer = {"%nExample:", "  weft doctor"})
public final class DoctorCommand implements Callable<Integer> {
    @Option(names = CopyTrial.OPTION, hidden = true)
    boolean second;

    @Override
    public Integer call() throws IOException, InterruptedException {
        try (Logs logs = new Logs();
                Weft weft = Weft.start()) {
            Registry registry = weft.registry();
            if (second) {
                CopyTrial.receive(registry, logs);
                return 0;
            }
            Finding copying = CopyTrial.run(registry, logs);
            List<Finding> findings = List.of(
                    HostChecks.jdk(),
                    HostChecks.fragments(logs),
                    HostChecks.sharedMemory(registry),
                    copying,
                    HostChecks.lockedMemory(),
                    HostChecks.interfaces(registry),
                    HostChecks.library(registry, "libfabric", "libfabric-udp", "libfabric1"),
                    HostChecks.library(registry, "ucx", "ucx", "libucx0"),
                    HostChecks.parameters(registry));
            findings.forEach(finding -> System.out.println(finding.text()));
            return findings.stream().anyMatch(finding -> finding.level() == Finding.Level.MEND) ? 1 : 0;
        }
    }
}
