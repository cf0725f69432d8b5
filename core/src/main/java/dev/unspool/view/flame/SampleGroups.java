package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.base.Numbering;
import dev.unspool.base.PairIndex;
import dev.unspool.base.Text;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackHealth;
import dev.unspool.stack.End;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.stacks.CutSite;
import dev.unspool.view.stacks.StackWarning;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the groups of a profile's samples. Those of one group have the same event and task, and
 * their stacks end for the same reason and, if they are cut, in the same place.
 */
final class SampleGroups {
  private static final int NONE = -1;

  private final Aggregate aggregate;
  private final List<CutSite> places;
  private final @Nullable String warning;
  private final PairIndex sources = new PairIndex();
  private final PairIndex groups = new PairIndex();
  private final int[] groupOfRow;

  /** {@code metrics} are those of the page, in its order. */
  SampleGroups(Aggregate aggregate, List<Metric> metrics, PageTasks tasks) {
    this.aggregate = aggregate;
    Profile profile = aggregate.profile();
    Names names = aggregate.names(Demangler.Form.SHORT, false);
    StackHealth health = aggregate.health();
    places = CutSite.of(health, names);
    warning = StackWarning.of(health, names);
    Numbering<String> placeNumbers = new Numbering<>();
    for (CutSite place : places) {
      var _ = placeNumbers.of(CutSite.key(place.end(), place.location()));
    }
    int[] sourceOf = new int[profile.allLabels().size()];
    for (int i = 0; i < sourceOf.length; i++) {
      Profile.Labels labels = profile.allLabels().get(i);
      sourceOf[i] = sources.intern(metrics.indexOf(labels.metric()), tasks.number(labels.task()));
    }
    groupOfRow = new int[profile.rowCount()];
    for (int row = 0; row < groupOfRow.length; row++) {
      End end = profile.labels(row).end();
      boolean hasStack = !profile.frames().binary(profile.leaf(row)).isNotSampled();
      int place =
          hasStack && end.isCut()
              ? placeNumbers.of(CutSite.key(end, names.of(profile.outermost(row))))
              : NONE;
      long known = place < places.size() ? place : NONE; // a filter may have hidden that frame
      int ending = hasStack ? end.ordinal() : NONE;
      groupOfRow[row] =
          groups.intern(sourceOf[profile.labelsNumber(row)], known << 8 | (ending & 0xff));
    }
  }

  int size() {
    return groups.size();
  }

  int ofRow(int row) {
    return groupOfRow[row];
  }

  /** Writes members. */
  void write(Json json) {
    json.member("lostSamples", aggregate.lostSamples()).member("warning", warning).array("groups");
    for (int group = 0; group < size(); group++) {
      int source = groups.first(group);
      byte ending = (byte) groups.second(group);
      json.object().member("event", sources.first(source)).member("task", sources.second(source));
      json.member("end", ending == NONE ? "" : End.values()[ending].label());
      json.member("isCut", ending != NONE && End.values()[ending].isCut());
      json.member("place", groups.second(group) >> 8).end();
    }
    json.end().array("places");
    for (CutSite place : places) {
      json.object().member("end", place.end().label());
      json.member("where", Text.printable(place.where()));
      json.member("address", "0x" + Long.toHexString(place.location().address()));
      json.member("cause", "They " + place.advice().cause() + ".");
      json.member("remedy", Text.printable(place.advice().remedy())).end();
    }
    json.end();
  }
}
