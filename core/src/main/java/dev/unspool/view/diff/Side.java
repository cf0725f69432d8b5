package dev.unspool.view.diff;

import dev.unspool.elf.Binary;
import dev.unspool.exchange.Costs;
import dev.unspool.exchange.Costs.Cost;
import dev.unspool.exchange.Costs.Weight;
import dev.unspool.exchange.Functions;
import dev.unspool.exchange.Threads;
import dev.unspool.exchange.Track;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One event of one of the two profiles, with the costs of its functions by {@link LastingName}. */
public record Side(
    String title, Event event, Weight whole, Map<String, Cost> costs, FrameTable frames) {
  /** One for each event that has any weight. */
  public static List<Side> of(Aggregate aggregate, Names names) {
    Functions functions = new Functions(names, (name, _) -> LastingName.of(name));
    Costs costs = new Costs(aggregate.profile(), functions);
    List<Side> sides = new ArrayList<>();
    for (Track track : Track.of(aggregate.profile(), Threads.MERGED)) {
      if (track.period() > 0) {
        Map<String, Cost> byName = new LinkedHashMap<>();
        for (Cost cost : costs.of(track)) {
          byName.put(functions.key(cost.function), cost);
        }
        sides.add(
            new Side(aggregate.title(), track.event(), costs.whole(track), byName, names.frames()));
      }
    }
    return sides;
  }

  Cost costOf(String function) {
    Cost cost = costs.get(function);
    return cost != null ? cost : new Cost(-1);
  }

  /** Null if it is not known. */
  @Nullable Binary binaryOf(String function) {
    Cost cost = costs.get(function);
    Binary binary = cost == null ? null : frames.binary(cost.frame());
    return binary == null || binary.shortName().equals(Location.UNKNOWN) ? null : binary;
  }

  /** Folded stacks do not. */
  boolean knowsBinaries() {
    for (String function : costs.keySet()) {
      Binary binary = binaryOf(function);
      if (binary != null && !binary.shortName().startsWith("[")) {
        return true;
      }
    }
    return false;
  }

  double percent(Weight part) {
    return 100.0 * (double) part.period() / (double) whole.period();
  }
}
