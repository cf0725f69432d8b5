package dev.unspool.view.script;

import dev.unspool.base.Text;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.trace.Tracepoint;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.stack.SampledStack;
import dev.unspool.view.Output;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Prints the samples of one event. */
final class SamplePrinter {
  private final Output out;
  private final FrameTable frames;
  private final Set<Field> fields;
  private final boolean showsStacks;
  private final boolean hasDumps;
  private final boolean namesAddresses;
  private final byte[] eventName;
  private final SampleLinePrinter headline;
  private final FramePrinter framePrinter;
  private final BranchPrinter branches;
  private final @Nullable TracePrinter trace;
  private final @Nullable HardwarePrinter hardware;
  private final @Nullable FrameSet outermost;

  SamplePrinter(
      Output out, Header header, Names names, Script.Style style, Event event, int nameWidth) {
    this.out = out;
    this.frames = names.frames();
    fields = style.fields().fieldsOf(event, header.events().all(), style.has(Script.Flag.STACKS));
    showsStacks = style.has(Script.Flag.STACKS) && event.hasStacks() && fields.contains(Field.IP);
    hasDumps = event.hasDumps();
    namesAddresses =
        event.attr().get(Attr.Field.TYPE) == Event.SOFTWARE && event.name().contains("faults");
    String name = out.shown(event.name());
    eventName = Text.encode(" ".repeat(Math.max(0, nameWidth - name.length())) + name + ": ");
    headline = new SampleLinePrinter(out, header, fields, style, !showsStacks);
    framePrinter = new FramePrinter(out, names, fields, style);
    branches = new BranchPrinter(out, frames, framePrinter, fields);
    Tracepoint format = fields.contains(Field.TRACE) ? header.tracepointOf(event) : null;
    trace = format == null ? null : new TracePrinter(out, names, format);
    hardware =
        HardwarePrinter.isWanted(fields) ? new HardwarePrinter(out, header, event, fields) : null;
    outermost =
        style.lastFunctions().isEmpty() ? null : FrameSet.inFunctions(names, style.lastFunctions());
  }

  SampleLinePrinter headline() {
    return headline;
  }

  boolean needsStacks() {
    return showsStacks || fields.contains(Field.END);
  }

  boolean stacksShow(Field field) {
    return showsStacks && outermost == null && fields.contains(field);
  }

  boolean needsFiles() {
    return (hasDumps && needsStacks())
        || fields.contains(Field.BRSTACKSYM)
        || fields.contains(Field.SRCLINE)
        || (fields.contains(Field.SYM) && fields.contains(Field.IP));
  }

  void print(Sample sample) {
    if (fields.isEmpty()) {
      return;
    }
    SampleRecord record = sample.fields();
    headline.print(sample);
    if (fields.contains(Field.PERIOD)) {
      out.unsigned(sample.period(), 10).put(' ');
    }
    if (fields.contains(Field.EVENT)) {
      out.bytes(eventName);
    }
    if (trace != null) {
      trace.print(sample);
    }
    if (fields.contains(Field.ADDR)) {
      printAddress(sample, record.address());
    }
    if (hardware != null) {
      hardware.printAccess(record);
    }
    if (fields.contains(Field.END)) {
      out.text("end=").text(sample.end().label()).put(' ');
    }
    if (showsStacks) {
      printStack(sample);
    } else if (fields.contains(Field.IP)) {
      out.put(' ').hex(record.ip(), 16);
      framePrinter.printAlone(frames.intern(sample.stack(), SampledStack.LEAF));
    }
    if (hardware != null) {
      hardware.printRegisters(record);
    }
    branches.print(sample);
    if (hardware != null) {
      hardware.printPages(record);
    }
    out.put('\n').spill();
  }

  private void printAddress(Sample sample, long address) {
    out.hex(address, 16);
    if (namesAddresses) {
      framePrinter.symbolAndBinary(frames.intern(sample.mappingAt(address), address));
    }
  }

  private void printStack(Sample sample) {
    out.put('\n');
    SampledStack stack = sample.stack();
    for (int frame = 0; frame < stack.depth(); frame++) {
      int number = frames.intern(stack, frame);
      framePrinter.printInChain(number);
      if (outermost != null && outermost.contains(number)) {
        break;
      }
    }
  }
}
