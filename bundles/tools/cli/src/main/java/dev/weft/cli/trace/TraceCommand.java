package dev.weft.cli.trace;

import picocli.CommandLine.Command;

/** {@code weft trace}. */
@Command(name = "trace", description = "Works on the files of the trace hook.", subcommands = MergeCommand.class)
public final class TraceCommand {}
