package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.diff.Comparison;
import dev.unspool.view.diff.Scale;
import dev.unspool.view.diff.Side;
import dev.unspool.view.stacks.CutSite;
import dev.unspool.view.stacks.StackWarning;
import dev.unspool.view.stacks.StacksJson;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The flame graph of a profile, or of the change from one to another. Only its script reads it. */
public final class Page {
  /** A profile that has been added to the tree. */
  private record Run(Aggregate aggregate, List<Metric> metrics, Cells cells) {}

  private final String title;
  private final List<Comparison> comparisons;
  private final FlameSites sites;
  private final Tree tree;
  private final List<Run> runs = new ArrayList<>();

  private Page(String title, List<Comparison> comparisons, @Nullable SourceLines lines) {
    this.title = title;
    this.comparisons = comparisons;
    sites = new FlameSites(lines);
    tree = new Tree(sites);
  }

  /** {@code lines} is null for a page that tells nothing of the source. */
  public static Page of(
      String title, Aggregate aggregate, Names names, @Nullable SourceLines lines) {
    Page page = new Page(title, List.of(), lines);
    Functions functions = names.functions();
    page.add(
        aggregate,
        names,
        aggregate.sampledMetrics(),
        function -> FlameSites.Caption.of(functions.name(function), functions.binary(function)));
    return page;
  }

  /** There is a comparison for each event. */
  public static Page ofChange(List<Comparison> comparisons) {
    List<Side> before = comparisons.stream().map(Comparison::before).toList();
    List<Side> after = comparisons.stream().map(Comparison::after).toList();
    String title =
        Text.baseName(before.getFirst().title()) + " → " + Text.baseName(after.getFirst().title());
    Page page = new Page(title, comparisons, null);
    for (List<Side> sides : List.of(before, after)) {
      Side side = sides.getFirst();
      page.add(
          side.aggregate(),
          side.names(),
          sides.stream().map(Side::metric).toList(),
          function -> page.compared(side.rowOf(function)));
    }
    return page;
  }

  /** With the binary that the table of the change names. */
  private FlameSites.Caption compared(String row) {
    Binary binary = null;
    for (int i = 0; binary == null && i < comparisons.size(); i++) {
      binary = comparisons.get(i).binaryOf(row);
    }
    return FlameSites.Caption.of(row, binary);
  }

  public void write(OutputStream out) throws IOException {
    Document.write(this::writeData, out);
  }

  private void add(
      Aggregate aggregate,
      Names names,
      List<Metric> metrics,
      IntFunction<FlameSites.Caption> captions) {
    int[] nodes = tree.add(aggregate.profile(), names, captions);
    Cells cells = new Cells(aggregate.profile(), nodes, metrics, !comparisons.isEmpty());
    runs.add(new Run(aggregate, metrics, cells));
  }

  private void writeData(Json json) {
    json.object().member("title", Text.printable(title)).array("comparisons");
    for (Comparison comparison : comparisons) {
      json.object().member("isAbsolute", comparison.scale() == Scale.ABSOLUTE);
      json.member("threshold", comparison.threshold()).end();
    }
    sites.write(json.end());
    int[] places = tree.write(json.name("nodes"));
    json.array("runs");
    for (Run run : runs) {
      json.object().member("title", Text.printable(run.aggregate().title()));
      writeEvents(run.metrics(), json);
      run.cells().write(places, json);
      writeHealth(run, json);
      json.end();
    }
    json.end().end();
  }

  private static void writeEvents(List<Metric> metrics, Json json) {
    json.array("events");
    for (Metric metric : metrics) {
      json.object().member("name", Text.printable(metric.name()));
      json.member("unit", Text.printable(metric.unit())).end();
    }
    json.end();
  }

  private static void writeHealth(Run run, Json json) {
    StackHealth health = run.aggregate().health();
    Names plain = run.aggregate().names(Demangler.Form.SHORT, false);
    json.member("lostSamples", run.aggregate().lostSamples());
    json.member("warning", StackWarning.of(health, plain));
    StacksJson.write(run.metrics(), health, CutSite.of(health, plain), json.name("stacks"));
  }
}
