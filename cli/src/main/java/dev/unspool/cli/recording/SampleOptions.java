package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.perfdata.SampleType;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.SampleFields;
import dev.unspool.record.event.Sampling.Flag;
import java.util.ArrayList;
import java.util.List;

/** The options that add fields to every sample or records to the file, or take some away. */
final class SampleOptions {
  private record FieldOption(Option option, long types) {}

  private record FlagOption(Option option, Flag flag) {}

  private static final Option USER_CHAINS =
      Option.flag(LONG_ONLY, "user-callchains", "leave the kernel's frames out of stacks");
  private static final Option KERNEL_CHAINS =
      Option.flag(LONG_ONLY, "kernel-callchains", "keep only the kernel's frames");
  private static final Option USER_REGISTERS =
      Option.maybeGlued(LONG_ONLY, "user-regs", "LIST", "record the registers of user code");
  private static final Option INTERRUPT_REGISTERS =
      Option.maybeGlued('I', "intr-regs", "LIST", "record the registers at the interrupt");

  private static final List<FlagOption> FLAGS =
      List.of(
          new FlagOption(USER_CHAINS, Flag.USER_CALLCHAINS),
          new FlagOption(KERNEL_CHAINS, Flag.KERNEL_CALLCHAINS),
          flag(LONG_ONLY, "switch-events", "record each context switch", Flag.SWITCH_EVENTS),
          flag(LONG_ONLY, "latency", "the same, for `report --latency`", Flag.SWITCH_EVENTS),
          flag(
              LONG_ONLY,
              "command-lines",
              "record the arguments of child processes, secrets included",
              Flag.COMMAND_LINES),
          flag(LONG_ONLY, "namespaces", "record the namespaces of new tasks", Flag.NAMESPACES),
          flag(LONG_ONLY, "data-mmap", "record mappings of data too", Flag.DATA_MMAP),
          flag(
              LONG_ONLY,
              "running-time",
              "with :S, read the counters' times too",
              Flag.RUNNING_TIME),
          flag(
              LONG_ONLY,
              "exclude-perf",
              "with -a, leave out unspool's own samples",
              Flag.EXCLUDE_SELF),
          flag('n', "no-samples", "record only tasks and mappings", Flag.NO_SAMPLES));

  private static final List<FieldOption> FIELDS =
      List.of(
          field('d', "data", "data address", SampleType.ADDR | SampleType.DATA_SRC),
          field(LONG_ONLY, "sample-mem-info", "source of data", SampleType.DATA_SRC),
          field(
              LONG_ONLY,
              "phys-data",
              "physical data address",
              SampleType.ADDR | SampleType.PHYS_ADDR),
          field(
              LONG_ONLY,
              "data-page-size",
              "size of data page",
              SampleType.ADDR | SampleType.DATA_PAGE_SIZE),
          field(LONG_ONLY, "code-page-size", "size of code page", SampleType.CODE_PAGE_SIZE),
          field(LONG_ONLY, "sample-cpu", "CPU", SampleType.CPU),
          field(LONG_ONLY, "sample-identifier", "event id", SampleType.IDENTIFIER),
          field('P', "period", "period, even with -c", SampleType.PERIOD),
          field('R', "raw-samples", "raw data and CPU", SampleType.RAW | SampleType.CPU),
          field('W', "weight", "weight, such as a latency", SampleType.WEIGHT),
          field(LONG_ONLY, "transaction", "transaction flags", SampleType.TRANSACTION));

  private SampleOptions() {}

  private static FlagOption flag(char letter, String name, String help, Flag flag) {
    return new FlagOption(Option.flag(letter, name, help), flag);
  }

  private static FieldOption field(char letter, String name, String what, long types) {
    return new FieldOption(Option.flag(letter, name, "record each sample's " + what), types);
  }

  static List<Option> all() {
    List<Option> all = new ArrayList<>();
    for (FlagOption flag : FLAGS) {
      all.add(flag.option());
    }
    for (FieldOption field : FIELDS) {
      all.add(field.option());
    }
    all.addAll(List.of(USER_REGISTERS, INTERRUPT_REGISTERS));
    return all;
  }

  static List<Flag> flags(Arguments arguments) {
    arguments.forbidBoth(USER_CHAINS, KERNEL_CHAINS);
    List<Flag> flags = new ArrayList<>();
    for (FlagOption flag : FLAGS) {
      if (arguments.has(flag.option())) {
        flags.add(flag.flag());
      }
    }
    return flags;
  }

  static SampleFields fields(Arguments arguments, Target target) {
    long types = target instanceof Target.Cpus ? SampleType.CPU : 0;
    for (FieldOption field : FIELDS) {
      types |= arguments.has(field.option()) ? field.types() : 0;
    }
    return new SampleFields(
        types, registers(arguments, USER_REGISTERS), registers(arguments, INTERRUPT_REGISTERS));
  }

  private static long registers(Arguments arguments, Option option) {
    String list = arguments.value(option);
    return list == null ? 0 : SampleFields.registers(list);
  }
}
