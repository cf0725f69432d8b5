package dev.unspool.view.script;

import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.profile.Names;
import dev.unspool.profile.Sample;
import dev.unspool.profile.SampleSink;
import dev.unspool.view.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Prints a recording's samples as they come. */
public final class Script implements SampleSink {
  /** {@code fullPaths} is for source files. */
  public record Style(FieldChoice fields, Clock clock, boolean showsStacks, boolean fullPaths) {}

  private final Output out;
  private final Header header;
  private final Names names;
  private final Style style;
  private final List<SamplePrinter> printers = new ArrayList<>();

  /** Refuses fields that the recording lacks. */
  public Script(Output out, Header header, Names names, Style style) {
    this.out = out;
    this.header = header;
    this.names = names;
    this.style = style;
    addPrinters();
  }

  /** False where nothing that is printed depends on the stacks, which then need not be made. */
  public boolean needsStacks() {
    for (SamplePrinter printer : printers) {
      if (printer.needsStacks()) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void sample(Sample sample) {
    printerOf(sample.event()).print(sample);
  }

  private SamplePrinter printerOf(Event event) {
    if (event.index() >= printers.size()) {
      addPrinters(); // a pipe can bring an event late
    }
    return printers.get(event.index());
  }

  private void addPrinters() {
    List<Event> events = header.events().all();
    int nameWidth = 0;
    for (Event event : events) {
      nameWidth = Math.max(nameWidth, event.name().length());
    }
    for (Event event : events.subList(printers.size(), events.size())) {
      Set<Field> fields = style.fields().fieldsOf(event, events, style.showsStacks());
      printers.add(new SamplePrinter(out, names, style, event, fields, nameWidth));
    }
  }
}
