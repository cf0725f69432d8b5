package dev.unspool.profile;

import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.symbol.Symbolizer;
import dev.unspool.symbol.demangle.Demangler;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * All that reports, graphs, exports and compiler profiles are drawn from, whatever the input was.
 *
 * @param title what the user calls the input
 * @param header of an input that is no recording, it has only events
 * @param branches empty unless they were asked for
 * @param health of the stacks as they were before any pruning
 */
public record Aggregate(
    String title,
    Header header,
    Profile profile,
    BranchCounts branches,
    Symbolizer symbolizer,
    StackHealth health,
    long lostSamples) {
  public FrameTable frames() {
    return profile.frames();
  }

  /** The events that have samples. */
  public List<Event> events() {
    BitSet sampled = new BitSet();
    for (Profile.Labels labels : profile.allLabels()) {
      sampled.set(labels.event().index());
    }
    List<Event> events = new ArrayList<>();
    for (int index = -1; (index = sampled.nextSetBit(index + 1)) >= 0; ) {
      events.add(header.events().all().get(index));
    }
    return events;
  }

  /** {@code form} is null for names as the binaries spell them. */
  public Names names(Demangler.@Nullable Form form, boolean withInlines) {
    return new Names(frames(), symbolizer, form, withInlines);
  }

  public Aggregate with(BranchCounts others) {
    return new Aggregate(title, header, profile, others, symbolizer, health, lostSamples);
  }

  public Aggregate with(Profile other) {
    return new Aggregate(title, header, other, branches, symbolizer, health, lostSamples);
  }
}
