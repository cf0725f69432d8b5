package dev.unspool.view.annotate;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.Profile;
import dev.unspool.view.Output;
import dev.unspool.view.Shares;

/** The columns of costs to the left of a listing, as shares of the function's whole cost. */
final class Margin {
  private static final int WIDTH = 8;

  private final Output out;
  private final Shares shares;
  private final Profile profile;
  private final Event event;
  private final long whole;
  private final boolean withChildren;

  Margin(
      Output out, Shares shares, Profile profile, Event event, long whole, boolean withChildren) {
    this.out = out;
    this.shares = shares;
    this.profile = profile;
    this.event = event;
    this.whole = whole;
    this.withChildren = withChildren;
  }

  Costs measure(IntIntHashMap placeOfFrame, int placeCount) {
    return new Costs(profile, event, placeOfFrame, placeCount);
  }

  Output heading() {
    return out.text(withChildren ? "\n# Children      Self  " : "\n#     Self  ");
  }

  Output print(Costs costs, int place) {
    if (withChildren) {
      share(costs.withCallees[place]);
    }
    return share(costs.self[place]).spaces(2);
  }

  Output blank() {
    return out.spaces((withChildren ? 2 : 1) * (2 + WIDTH) + 2);
  }

  private Output share(long part) {
    out.spaces(2);
    return out.spaces(WIDTH - (part == 0 ? 0 : shares.print(part, whole, WIDTH)));
  }
}
