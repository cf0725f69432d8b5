package dev.unspool.record.event;

import dev.unspool.perfdata.Attr.Field;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.function.Consumer;

/** Fills in the attributes of events that are read, and take no samples. */
public record CountingPlanner(Counting counting, EventSources sources, Consumer<String> warnings) {
  /**
   * With {@code atExec} those that follow a task start with its exec. All others must be enabled.
   */
  public List<PlannedEvent> plan(BitSet cpus, boolean inherits, boolean atExec) {
    List<EventSpec> specs = new ArrayList<>();
    for (EventSelector selector : counting.events()) {
      specs.addAll(new EventParser(sources).parse(selector));
    }
    EventSpec.keepOn(cpus, specs, warnings);
    List<PlannedEvent> events = new ArrayList<>();
    for (EventSpec spec : specs) {
      if (!counting.level().isEmpty()) {
        spec.confineTo(counting.level());
      }
      spec.excludeGuestsByDefault();
      spec.set(Field.READ_FORMAT, PlannedEvent.READ_TIMES);
      spec.set(Field.DISABLED, 1);
      spec.set(Field.INHERIT, inherits && !spec.isUncore && spec.probe == null ? 1 : 0);
      spec.set(Field.ENABLE_ON_EXEC, atExec && !spec.isUncore ? 1 : 0);
      int leader = spec.leader == null ? events.size() : specs.indexOf(spec.leader);
      events.add(new PlannedEvent(spec, PlannedEvent.Role.COUNTING, leader, 0, false));
    }
    return events;
  }
}
