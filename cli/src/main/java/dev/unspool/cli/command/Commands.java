package dev.unspool.cli.command;

import dev.unspool.cli.manual.Usage;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** The subcommands, in the order of the help. Only the one that runs is loaded. */
public enum Commands {
  RUN("record a command with whole stacks, then show where the time went"),
  RECORD("sample a command or running processes into perf.data"),
  STAT("count events for a command, running processes or CPUs"),
  TOP("show where running programs spend their time, as it happens"),
  LIST("show the events that this machine offers"),
  REPORT("show where the samples fell, with call graphs"),
  FLAME("draw a flame graph, as one page that needs no server or as a picture"),
  ANNOTATE("show the cost of each line and instruction of a function"),
  SCRIPT("print each sample with its stack"),
  STACKS("say how many stacks are whole, why the others end, and what to do"),
  DIFF("compare two profiles by function, and tell changes from noise"),
  FDO("write a profile for clang, gcc or llvm-bolt to optimise with"),
  EXPORT("write a profile for another tool: folded stacks, pprof, Firefox and more"),
  ARCHIVE("pack a recording with the files that it needs, for any other machine"),
  MERGE("add up any number of recordings into one small profile"),
  TRIM("make a recording small and free of stack bytes, to be shared"),
  EVLIST("list the events of a recording"),
  BUILDID_LIST("list the build ids of a recording's binaries"),
  INJECT("copy a recording, for scripts that call perf inject --jit"),
  DOCTOR("say what this machine lets you record, and how to get the rest"),
  COMPLETION("print the script that completes unspool's words in bash or zsh");

  private final String summary;

  Commands(String summary) {
    this.summary = summary;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  public static List<Usage> usages() {
    return Arrays.stream(values()).map(Commands::usage).toList();
  }

  public Usage usage() {
    Command command = create();
    return new Usage(label(), summary, command.operands(), command.options(), command.examples());
  }

  public Command create() {
    return switch (this) {
      case RUN -> new RunCommand();
      case RECORD -> new RecordCommand();
      case STAT -> new StatCommand();
      case TOP -> new TopCommand();
      case LIST -> new ListCommand();
      case REPORT -> new ReportCommand();
      case FLAME -> new FlameCommand();
      case ANNOTATE -> new AnnotateCommand();
      case SCRIPT -> new ScriptCommand();
      case STACKS -> new StacksCommand();
      case DIFF -> new DiffCommand();
      case FDO -> new FdoCommand();
      case EXPORT -> new ExportCommand();
      case ARCHIVE -> new ArchiveCommand();
      case MERGE -> new MergeCommand();
      case TRIM -> new TrimCommand();
      case EVLIST -> new EvlistCommand();
      case BUILDID_LIST -> new BuildIdListCommand();
      case INJECT -> new InjectCommand();
      case DOCTOR -> new DoctorCommand();
      case COMPLETION -> new CompletionCommand();
    };
  }
}
