package dev.unspool.cli.command;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.analysis.EventMetrics;
import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.cli.reading.Filters;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.Header;
import dev.unspool.trim.TrimSettings;
import dev.unspool.trim.TrimSettings.Depths;
import dev.unspool.trim.TrimSettings.Keeping;
import java.util.ArrayList;
import java.util.List;

/** The options that say what a trimmed recording is to lose. */
final class TrimOptions {
  private static final int USUAL_COMPRESSION = 3;

  /** The field of the attribute has 16 bits. */
  private static final int MAX_DEPTH = 65_535;

  private static final Option DROP =
      Option.valued(LONG_ONLY, "drop-event", "NAME", "leave this event out (repeatable)");
  private static final Option MAX_STACK =
      Option.valued(
          LONG_ONLY, "max-stack", "[EVENT=]N", "keep N frames and N branches (repeatable)");
  private static final Option MAX_BRANCHES =
      Option.valued(LONG_ONLY, "max-branches", "[EVENT=]N", "keep N branches instead (repeatable)");
  static final Option KEEP_STACKS =
      Option.flag(LONG_ONLY, "keep-stacks", "unwind nothing: keep stack dumps and registers");
  private static final Option KEEP_REGISTERS =
      Option.flag(LONG_ONLY, "keep-registers", "keep the sampled registers");
  private static final Option DROP_TRACES =
      Option.flag(LONG_ONLY, "drop-traces", "leave out hardware traces, which are else refused");
  private static final Option COMPRESS =
      Option.maybeGlued('z', "compression-level", "N", "zstd's level up to 22, or 0 for none (3)");

  static final List<Option> ALL =
      List.of(
          Filters.EVENT,
          DROP,
          MAX_STACK,
          MAX_BRANCHES,
          KEEP_STACKS,
          KEEP_REGISTERS,
          DROP_TRACES,
          COMPRESS);

  private TrimOptions() {}

  static TrimSettings of(Arguments arguments, Header header) {
    List<Event> chosen = new ArrayList<>(header.events().all());
    chosen.retainAll(EventMetrics.named(header, arguments.values(Filters.EVENT)));
    List<Event> dropped =
        arguments.has(DROP) ? EventMetrics.named(header, arguments.values(DROP)) : List.of();
    // Wake-ups are a part of the waits, and stay or go with them.
    chosen.removeIf(Event::isWakeup);
    chosen.removeAll(dropped);
    if (chosen.stream().anyMatch(Event::isOffCpu)) {
      header.events().all().stream()
          .filter(event -> event.isWakeup() && !dropped.contains(event))
          .forEach(chosen::add);
    }
    if (chosen.isEmpty()) {
      throw new Failure("no event would be left");
    }
    List<Depths> kept = new ArrayList<>();
    for (Event event : chosen) {
      int frames = depthOf(event, header, arguments, MAX_STACK);
      int branches = depthOf(event, header, arguments, MAX_BRANCHES);
      kept.add(
          new Depths(
              event,
              lesser(frames, event.maxStack()),
              branches > 0 ? branches : lesser(frames, EventCost.branchDepthOf(event, header))));
    }
    Keeping keeping = arguments.has(KEEP_REGISTERS) ? Keeping.REGISTERS : Keeping.NOTHING;
    return new TrimSettings(
        kept,
        arguments.has(KEEP_STACKS) ? Keeping.REGISTERS_AND_STACKS : keeping,
        arguments.has(DROP_TRACES),
        compression(arguments));
  }

  /** A depth for the event by name goes before one for all. 0 if there is neither. */
  private static int depthOf(Event event, Header header, Arguments arguments, Option option) {
    int ofAll = 0;
    int own = 0;
    for (String value : arguments.values(option)) {
      int sign = value.lastIndexOf('=');
      String digits = value.substring(sign + 1);
      int depth = digits.matches("\\d{1,5}") ? Integer.parseInt(digits) : 0;
      if (depth < 1 || depth > MAX_DEPTH) {
        throw new Failure(option + " " + value + ": a number from 1 to " + MAX_DEPTH + " is due");
      } else if (sign < 0) {
        ofAll = depth;
      } else if (EventMetrics.named(header, List.of(value.substring(0, sign))).contains(event)) {
        own = depth;
      }
    }
    return own > 0 ? own : ofAll;
  }

  /** 0 is no limit. */
  private static int lesser(int one, int other) {
    return one == 0 || other == 0 ? one + other : Math.min(one, other);
  }

  private static int compression(Arguments arguments) {
    if (!arguments.isOn(COMPRESS, true)) {
      return 0;
    }
    boolean isUsual = arguments.value(COMPRESS, "").isEmpty();
    return isUsual ? USUAL_COMPRESSION : (int) arguments.number(COMPRESS, 0, 22, 0);
  }
}
