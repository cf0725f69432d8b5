package dev.unspool.view.stacks;

import dev.unspool.base.Figures;
import dev.unspool.profile.Metric;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackHealth.Tally;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.view.Output;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The health of a recording's stacks, for people. */
public final class StacksText {
  private static final int SHOWN_PLACES = 8;

  private StacksText() {}

  public static void print(
      List<Metric> metrics, StackHealth health, List<CutSite> places, Output out) {
    for (Metric metric : metrics) {
      Tally tally = health.of(metric);
      if (tally.samples() > 0) {
        out.name(metric.name()).line(": " + Figures.count(tally.samples()) + " samples");
        if (metric.hasStacks()) {
          printTally(tally, out);
        } else {
          out.line("  They have no stacks. Record with `unspool record -g`.");
        }
        out.put('\n');
      }
    }
    long samples = health.total().samples();
    String chains = StackWarning.ofChains(health);
    if (chains != null) {
      out.line(chains);
    }
    if (samples == 0) {
      out.line("The recording has no samples.");
    } else if (!places.isEmpty()) {
      out.line("Where stacks are cut:");
    } else if (chains == null) {
      out.line(health.chains().all() > 0 ? "No stack is known to be cut." : "No stack is cut.");
    }
    Map<Advice, List<CutSite>> byAdvice = new LinkedHashMap<>();
    for (CutSite place : places.subList(0, Math.min(SHOWN_PLACES, places.size()))) {
      byAdvice.computeIfAbsent(place.advice(), _ -> new ArrayList<>()).add(place);
    }
    byAdvice.forEach((advice, alike) -> printPlaces(advice, alike, samples, out));
    if (places.size() > SHOWN_PLACES) {
      out.line(
          "\n  and in " + (places.size() - SHOWN_PLACES) + " more places, which --json lists.");
    }
  }

  private static void printPlaces(Advice advice, List<CutSite> places, long samples, Output out) {
    out.put('\n');
    for (CutSite place : places) {
      out.text(Figures.percent(place.stacks(), samples), 8).spaces(2);
      out.text(place.end().label() + " in ").name(place.where());
      out.text(" at 0x").hex(place.location().address(), 0).put('\n');
    }
    out.spaces(10).line("They " + advice.cause() + ".").spaces(10).name(advice.remedy()).put('\n');
  }

  private static void printTally(Tally tally, Output out) {
    out.line("  stacks, by why they end");
    for (End end : End.values()) {
      printRow(end.label(), tally.stacks(end), tally.samples(), out);
    }
    out.line("  frames, by how they were found");
    for (Origin origin : Origin.values()) {
      printRow(origin.label(), tally.frames(origin), tally.frames(), out);
    }
  }

  private static void printRow(String label, long part, long whole, Output out) {
    if (part > 0) {
      out.text(Figures.percent(part, whole), 10).text(Figures.count(part), 12);
      out.spaces(2).line(label);
    }
  }
}
