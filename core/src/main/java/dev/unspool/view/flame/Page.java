package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.view.diff.Change;
import dev.unspool.view.diff.Comparison;
import dev.unspool.view.diff.Scale;
import dev.unspool.view.diff.Side;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** The flame graph of a profile, or of the change from one to another. Only its script reads it. */
public final class Page {
  private final String title;
  private final List<Comparison> comparisons;
  private final FlameSites sites;
  private final Tree tree;
  private final List<PageRun> runs = new ArrayList<>();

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
        1,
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
          side.runCount(),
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
    write(Cells.MOST, out);
  }

  void write(int mostCells, OutputStream out) throws IOException {
    Document.write(json -> writeData(mostCells, json), out);
  }

  private void add(
      Aggregate aggregate,
      Names names,
      List<Metric> metrics,
      int runCount,
      IntFunction<FlameSites.Caption> captions) {
    int[] nodes = tree.add(aggregate.profile(), names, captions);
    runs.add(new PageRun(aggregate, metrics, runCount, nodes));
  }

  /** The page takes them over, in their order, so that it cannot disagree with the text. */
  private static void writeVerdicts(Comparison comparison, Json json) {
    json.object().member("isAbsolute", comparison.scale() == Scale.ABSOLUTE);
    json.member("threshold", comparison.threshold()).member("hasSpread", comparison.hasSpread());
    json.member("whole", directionOf(comparison.whole())).array("rows");
    for (Comparison.Row row : comparison.rows()) {
      json.object().member("name", Text.printable(row.function()));
      json.member("self", directionOf(row.self())).member("total", directionOf(row.total())).end();
    }
    json.end().end();
  }

  private static int directionOf(Change change) {
    return change.grew() ? 1 : change.shrank() ? -1 : 0;
  }

  private void writeData(int mostCells, Json json) {
    json.object().member("title", Text.printable(title)).array("comparisons");
    for (Comparison comparison : comparisons) {
      writeVerdicts(comparison, json);
    }
    sites.write(json.end());
    int[] places = tree.write(json.name("nodes"));
    json.array("runs");
    for (PageRun run : runs) {
      run.write(places, !comparisons.isEmpty(), mostCells, json);
    }
    json.end().end();
  }
}
