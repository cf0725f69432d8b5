package dev.unspool.cli;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleType;
import dev.unspool.profile.SampleFilter;
import dev.unspool.profile.TimeRanges;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** The options that choose samples. */
final class Filters {
  static final Option COMMS = Option.valued('c', "comms", "LIST", "only threads of these names");
  static final Option PID = Option.valued(LONG_ONLY, "pid", "LIST", "only these processes");
  static final Option TID = Option.valued(LONG_ONLY, "tid", "LIST", "only these threads");
  static final Option CPU = Option.valued('C', "cpu", "LIST", "only these CPUs, as in 0,2-3");
  static final Option TIME =
      Option.valued(LONG_ONLY, "time", "RANGE", "only FROM,TO in seconds, or 10%/2, or 0%-10%");

  private static final String FROM_FILE = "file://";
  private static final int MAX_ID = 1 << 22; // the kernel's highest pid

  private Filters() {}

  /** Applies {@link #PID}, {@link #TID}, {@link #CPU} and {@link #TIME}. */
  static SampleFilter of(Arguments arguments, Header header) {
    SampleFilter filter = ofCpuAndTime(arguments, header);
    if (arguments.has(PID)) {
      BitSet pids = numbers(arguments, PID);
      filter = filter.and(sample -> holds(pids, sample.task().pid()));
    }
    if (arguments.has(TID)) {
      BitSet tids = numbers(arguments, TID);
      filter = filter.and(sample -> holds(tids, sample.task().tid()));
    }
    return filter;
  }

  static SampleFilter ofCpuAndTime(Arguments arguments, Header header) {
    SampleFilter filter = SampleFilter.ALL;
    if (arguments.has(CPU)) {
      requireCpus(header);
      BitSet cpus = numbers(arguments, CPU);
      filter = filter.and(sample -> holds(cpus, sample.fields().cpu()));
    }
    String time = arguments.value(TIME);
    return time == null ? filter : filter.and(new TimeRanges(time, header));
  }

  /** Applies {@link #COMMS} as well. */
  static SampleFilter withComms(Arguments arguments, Header header) {
    Set<String> comms = names(arguments, COMMS);
    SampleFilter others = of(arguments, header);
    return comms.isEmpty() ? others : others.and(sample -> comms.contains(sample.task().comm()));
  }

  /** A list between commas, in which {@code file://PATH} stands for that file's lines. */
  static Set<String> names(Arguments arguments, Option option) {
    List<String> names = new ArrayList<>();
    for (String item : arguments.value(option, "").split(",", -1)) {
      if (item.startsWith(FROM_FILE)) {
        String path = item.substring(FROM_FILE.length());
        try {
          names.addAll(Text.decode(Files.readAllBytes(Text.path(path))).lines().toList());
        } catch (IOException problem) {
          throw new Failure(option + ": cannot read " + path, problem);
        }
      } else if (!item.isEmpty()) {
        names.add(item);
      }
    }
    return Set.copyOf(names);
  }

  /** Empty if the option is not given. */
  static BitSet numbers(Arguments arguments, Option option) {
    BitSet numbers = new BitSet();
    for (String item : names(arguments, option)) {
      String[] ends = item.split("-", 2);
      int last =
          item.matches("\\d{1,7}(-\\d{1,7})?") ? Integer.parseInt(ends[ends.length - 1]) : -1;
      if (last < 0 || last > MAX_ID || Integer.parseInt(ends[0]) > last) {
        throw new Failure(option + " " + item + ": a number or a range such as 2-5 is due");
      }
      numbers.set(Integer.parseInt(ends[0]), last + 1);
    }
    return numbers;
  }

  private static boolean holds(BitSet numbers, int number) {
    return number >= 0 && numbers.get(number);
  }

  private static void requireCpus(Header header) {
    for (Event event : header.events().all()) {
      if (event.has(SampleType.CPU)) {
        return;
      }
    }
    throw new Failure(CPU + ": the samples do not name their CPU; record with --sample-cpu");
  }
}
