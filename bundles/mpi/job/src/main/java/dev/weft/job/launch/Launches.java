package dev.weft.job.launch;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.job.Variables;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.SocketChannel;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the launcher from the variables that it has set. */
public final class Launches {
    private Launches() {}

    public static Launch join(Variables variables) {
        try {
            String socket = variables.text("WEFT_PMI_SOCKET");
            if (socket != null) {
                return Pmi.introduced(lineTo(UnixDomainSocketAddress.of(socket)), required(variables, "PMI_ID"), true);
            } else if (variables.text("PMI_FD") != null) {
                PmiLine line = new PmiLine(new Descriptor(required(variables, "PMI_FD")));
                return new Pmi(line, required(variables, "PMI_RANK"), required(variables, "PMI_SIZE"), false);
            }
            String port = variables.text("PMI_PORT");
            if (port != null) {
                return Pmi.introduced(lineTo(hostAndPort(port)), required(variables, "PMI_ID"), false);
            }
        } catch (IOException e) {
            throw new FabricException(ErrorCode.IO, "cannot reach the launcher: " + e, e);
        }
        refuseUnconnectedTasks(variables);
        return new Alone();
    }

    /** Otherwise each task would run as rank 0 of 1. */
    private static void refuseUnconnectedTasks(Variables variables) {
        if (variables.text("PMIX_RANK") != null || variables.text("PMIX_NAMESPACE") != null) {
            throw new FabricException(
                    ErrorCode.INVALID,
                    "the launcher offers only PMIx, and Weft needs PMI-1:"
                            + " use srun --mpi=pmi2, MPICH's mpiexec or weft run");
        }
        int tasks = variables.number("SLURM_STEP_NUM_TASKS", variables.number("SLURM_NTASKS", 1));
        if (tasks > 1 && variables.text("SLURM_PROCID") != null) {
            throw new FabricException(
                    ErrorCode.INVALID,
                    "Slurm has " + tasks + " tasks, but has set no PMI_FD by which they could"
                            + " find each other: use srun --mpi=pmi2, or weft run for a job on this host");
        }
    }

    private static int required(Variables variables, String name) {
        int value = variables.number(name, -1);
        if (value < 0) {
            throw new FabricException(ErrorCode.INVALID, "the launcher has not set " + name + " to a number from 0 up");
        }
        return value;
    }

    private static SocketAddress hostAndPort(String text) throws IOException {
        Matcher parts = Pattern.compile("(.+):(\\d{1,5})").matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(2)) > 0xFFFF) {
            throw new FabricException(ErrorCode.INVALID, "PMI_PORT is '" + text + "', which is no host:port");
        }
        return new InetSocketAddress(InetAddress.getByName(parts.group(1)), Integer.parseInt(parts.group(2)));
    }

    private static PmiLine lineTo(SocketAddress address) throws IOException {
        return new PmiLine(SocketChannel.open(address));
    }
}
