package dev.unspool.cli.recording;

import static dev.unspool.cli.options.Option.LONG_ONLY;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.options.Option;
import dev.unspool.record.event.EventSelector;
import java.util.ArrayList;
import java.util.List;

/** The options that choose events, for recording and for counting alike. */
final class EventOptions {
  static final Option EVENT =
      Option.valued('e', "event", "LIST", "events, as in cycles:u or cpu-clock/max-stack=3/");
  static final Option TRIGGER =
      Option.valued(
          LONG_ONLY,
          "switch-output-event",
          "LIST",
          "begin a new file at each sample of these events");
  private static final Option FILTER =
      Option.valued(
          LONG_ONLY, "filter", "TEST", "for the tracepoints before it, as in 'count > 1'");
  static final Option ALL_USER =
      Option.flag(LONG_ONLY, "all-user", "only user code, for all events");
  static final Option ALL_KERNEL = Option.flag(LONG_ONLY, "all-kernel", "only the kernel's code");

  static final List<Option> ALL = List.of(EVENT, FILTER, ALL_USER, ALL_KERNEL);

  private EventOptions() {}

  static List<EventSelector> selectors(Arguments arguments) {
    arguments.forbidBoth(ALL_USER, ALL_KERNEL);
    List<EventSelector> selectors = new ArrayList<>();
    for (Arguments.Use use : arguments.uses()) {
      boolean isTrigger = use.option().equals(TRIGGER);
      if (use.isOn() && (isTrigger || use.option().equals(EVENT))) {
        selectors.add(new EventSelector(use.value(), "", isTrigger));
      } else if (use.isOn() && use.option().equals(FILTER)) {
        if (selectors.isEmpty()) {
          throw new Failure(FILTER + " must follow the -e with its tracepoint");
        }
        selectors.add(selectors.removeLast().and(use.value()));
      }
    }
    return selectors;
  }
}
