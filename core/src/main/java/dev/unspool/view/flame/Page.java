package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.base.Text;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.stacks.Place;
import dev.unspool.view.stacks.StackWarning;
import dev.unspool.view.stacks.StacksJson;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The flame graph of one profile as a page. Its data is read by profile.js, and by no one else. */
public final class Page {
  private Page() {}

  /** {@code lines} is null for a page that tells nothing of the source. */
  public static void write(
      String title, Aggregate aggregate, Names names, @Nullable SourceLines lines, OutputStream out)
      throws IOException {
    Sites sites = new Sites(true, lines);
    Tree tree = new Tree(sites);
    List<Event> events = aggregate.events();
    int[] numbers = new int[aggregate.header().events().all().size()];
    for (int i = 0; i < events.size(); i++) {
      numbers[events.get(i).index()] = i;
    }
    Cells cells = new Cells(aggregate.profile(), tree.add(aggregate.profile(), names), numbers);
    Document.write(
        json -> {
          json.object().member("title", Text.printable(title));
          writeEvents(events, json);
          sites.write(json);
          int[] places = tree.write(json.name("nodes"));
          writeRun(aggregate, cells, places, json.array("runs"));
          json.end().end();
        },
        out);
  }

  private static void writeEvents(List<Event> events, Json json) {
    json.array("events");
    for (Event event : events) {
      json.object().member("name", Text.printable(event.name()));
      json.member("unit", Text.printable(event.unit())).end();
    }
    json.end();
  }

  private static void writeRun(Aggregate aggregate, Cells cells, int[] places, Json json) {
    json.object().member("title", Text.printable(aggregate.title()));
    cells.write(places, json);
    Names plain = aggregate.names(Demangler.Form.SHORT, false);
    json.member("lostSamples", aggregate.lostSamples());
    json.member("warning", StackWarning.of(aggregate.health(), plain));
    StacksJson.write(
        aggregate.events(), aggregate.health(), Place.of(aggregate.health(), plain), json.name("stacks"));
    json.end();
  }
}
