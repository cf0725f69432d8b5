package dev.unspool.view.script;

import dev.unspool.base.Malformed;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.Trailer;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.process.Task;
import dev.unspool.profile.Names;
import dev.unspool.view.Output;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;

/** Prints a recording's samples as they come. */
public final class Script implements SampleSink {
  public enum Flag {
    STACKS,
    /** Source files with their folders. */
    FULL_PATHS,
    /** Names and CPUs as in ftrace's latency format. */
    COMPACT,
    /** The kernel by the path of its image, where names come from one. */
    KERNEL_PATH
  }

  /**
   * How samples are printed.
   *
   * @param lastFunctions no callers of these are printed
   */
  public record Style(FieldChoice fields, Clock clock, Set<Flag> flags, Set<String> lastFunctions) {
    boolean has(Flag flag) {
      return flags.contains(flag);
    }
  }

  /** The other records to print: those of these {@link RecordType}s, and of these CPUs if any. */
  public record Others(BitSet types, BitSet cpus) {}

  private final Output out;
  private final Header header;
  private final Names names;
  private final Style style;
  private final Others others;
  private final List<SamplePrinter> printers = new ArrayList<>();

  /** Refuses fields that the recording lacks. */
  public Script(Output out, Header header, Names names, Style style, Others others) {
    this.out = out;
    this.header = header;
    this.names = names;
    this.style = style;
    this.others = others;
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

  /** False where no frame is named or unwound, so that a missing binary is of no concern. */
  public boolean needsFiles() {
    for (SamplePrinter printer : printers) {
      if (printer.needsFiles()) {
        return true;
      }
    }
    return false;
  }

  /** Whether any event's stacks are printed whole, and with this field. */
  public boolean stacksShow(Field field) {
    for (SamplePrinter printer : printers) {
      if (printer.stacksShow(field)) {
        return true;
      }
    }
    return false;
  }

  @Override
  public void sample(Sample sample) {
    printerOf(sample.event()).print(sample);
  }

  @Override
  public void other(RawRecord record, Task task) {
    if (!others.types().get(record.type())) {
      return;
    }
    if (RecordType.isKernels(record.type())) {
      Trailer trailer = Trailer.of(record, header.events());
      if (trailer.cpu() >= 0 && !others.cpus().isEmpty() && !others.cpus().get(trailer.cpu())) {
        return;
      }
      printerOf(header.events().of(record)).headline().print(record, task, trailer);
    }
    try {
      out.text("PERF_RECORD_").text(RecordType.name(record.type()));
      RecordPrinter.print(record, out);
    } catch (Malformed _) {
      out.text(" (damaged)");
    }
    out.put('\n').spill();
  }

  @Override
  public void caughtUp() {
    out.flush();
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
      printers.add(new SamplePrinter(out, header, names, style, event, nameWidth));
    }
  }
}
