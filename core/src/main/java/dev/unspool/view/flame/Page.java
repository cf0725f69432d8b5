package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.base.Text;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.diff.Comparison;
import dev.unspool.view.diff.Scale;
import dev.unspool.view.stacks.Place;
import dev.unspool.view.stacks.StackWarning;
import dev.unspool.view.stacks.StacksJson;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flame graph of a profile, or of the change from one to another. Only its script reads it. */
public final class Page {
  /** A profile that has been added to the tree. */
  private record Run(Aggregate aggregate, List<Event> events, Cells cells) {}

  private final String title;
  private final List<Comparison> comparisons;
  private final Sites sites;
  private final Tree tree;
  private final List<Run> runs = new ArrayList<>();

  private Page(String title, List<Comparison> comparisons, @Nullable SourceLines lines) {
    this.title = title;
    this.comparisons = comparisons;
    sites = new Sites(comparisons, lines);
    tree = new Tree(sites);
  }

  /** {@code lines} is null for a page that tells nothing of the source. */
  public static Page of(
      String title, Aggregate aggregate, Names names, @Nullable SourceLines lines) {
    Page page = new Page(title, List.of(), lines);
    page.add(aggregate, names, aggregate.events());
    return page;
  }

  /** There is a comparison for each event. */
  public static Page ofChange(
      Aggregate before,
      Names oldNames,
      Aggregate after,
      Names newNames,
      List<Comparison> comparisons) {
    String title = Text.baseName(before.title()) + " → " + Text.baseName(after.title());
    Page page = new Page(title, comparisons, null);
    page.add(before, oldNames, comparisons.stream().map(pair -> pair.before().event()).toList());
    page.add(after, newNames, comparisons.stream().map(pair -> pair.after().event()).toList());
    return page;
  }

  public void write(OutputStream out) throws IOException {
    Document.write(this::writeData, out);
  }

  private void add(Aggregate aggregate, Names names, List<Event> events) {
    int[] nodes = tree.add(aggregate.profile(), names);
    Cells cells = new Cells(aggregate.profile(), nodes, events, !comparisons.isEmpty());
    runs.add(new Run(aggregate, events, cells));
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
      writeEvents(run.events(), json);
      run.cells().write(places, json);
      writeHealth(run, json);
      json.end();
    }
    json.end().end();
  }

  private static void writeEvents(List<Event> events, Json json) {
    json.array("events");
    for (Event event : events) {
      json.object().member("name", Text.printable(event.name()));
      json.member("unit", Text.printable(event.unit())).end();
    }
    json.end();
  }

  private static void writeHealth(Run run, Json json) {
    StackHealth health = run.aggregate().health();
    Names plain = run.aggregate().names(Demangler.Form.SHORT, false);
    json.member("lostSamples", run.aggregate().lostSamples());
    json.member("warning", StackWarning.of(health, plain));
    StacksJson.write(run.events(), health, Place.of(health, plain), json.name("stacks"));
  }
}
