package dev.unspool.view.script;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleFilter;
import org.jspecify.annotations.Nullable;

/** Takes the samples from each one of an event up to the next one of another. */
public final class EventSwitch implements SampleFilter {
  private static final int NO_EVENT = -1;

  private final int on;
  private final int off;
  private final boolean showsSwitches;
  private boolean isOn;

  /** Without an event {@code on}, it is on from the start. */
  public EventSwitch(
      Events events, @Nullable String on, @Nullable String off, boolean showsSwitches) {
    this.on = on == null ? NO_EVENT : indexOf(events, on);
    this.off = off == null ? NO_EVENT : indexOf(events, off);
    this.showsSwitches = showsSwitches;
    isOn = on == null;
  }

  private static int indexOf(Events events, String name) {
    for (Event event : events.all()) {
      if (event.name().equals(name)) {
        return event.index();
      }
    }
    throw new Failure("the recording has no event " + name + "; `unspool evlist` lists its events");
  }

  @Override
  public boolean accepts(Sample sample) {
    if (sample.event().index() != (isOn ? off : on)) {
      return isOn;
    }
    isOn = !isOn;
    return showsSwitches;
  }
}
