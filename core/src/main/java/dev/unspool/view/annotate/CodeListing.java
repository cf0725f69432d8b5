package dev.unspool.view.annotate;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Text;
import dev.unspool.isa.DisassemblyLine;
import dev.unspool.profile.Costs;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
import dev.unspool.view.Output;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A function's instructions with their costs; or, if they cannot be decoded, its sampled addresses.
 */
final class CodeListing {
  private static final int TEXT_WIDTH = 44;

  private final AnnotatedFunction function;
  private final Symbol symbol;
  private final Names names;
  private final long start;
  private final boolean isDecoded;
  private final List<DisassemblyLine> instructions = new ArrayList<>();

  CodeListing(AnnotatedFunction function, Symbol symbol, Names names, boolean inIntelSyntax) {
    this.function = function;
    this.symbol = symbol;
    this.names = names;
    start = FunctionBytes.shown(function.binary, symbol.start());
    instructions.addAll(FunctionBytes.instructions(function.binary, symbol, inIntelSyntax));
    isDecoded = !instructions.isEmpty();
    if (isDecoded) {
      return;
    }
    TreeSet<Long> offsets = new TreeSet<>();
    for (int frame : function.frames.toArray()) {
      offsets.add(offsetOf(frame));
    }
    for (long offset : offsets) {
      instructions.add(new DisassemblyLine(offset, "", DisassemblyLine.NO_TARGET));
    }
  }

  boolean isDecoded() {
    return isDecoded;
  }

  /** The lines of {@code sources}, if given, go among the instructions. */
  void print(Margin margin, @Nullable SourceListing sources) {
    Costs costs = margin.measure(placeOfFrame());
    String last = Long.toHexString(start + instructions.getLast().offset());
    int width = Math.max("Address".length(), last.length());
    margin.heading().text("Address", width).line(isDecoded ? "  Instruction" : "");
    String previous = "";
    for (int i = 0; i < instructions.size(); i++) {
      DisassemblyLine instruction = instructions.get(i);
      String source = source(instruction);
      if (sources != null && !source.equals(previous)) {
        String line = sources.text(function.levelIn(chainAt(instruction)));
        margin.besideSource().name(source).spaces(2).name(line.strip()).put('\n');
      }
      Output out = margin.print(costs, i).hex(start + instruction.offset(), width);
      String text = isDecoded ? instruction.text() + target(instruction) : offset(instruction);
      if (sources != null || source.equals(previous)) {
        out.spaces(2).name(text);
      } else {
        out.spaces(2).text(out.shown(text), -TEXT_WIDTH).text("  # ").name(source);
      }
      out.put('\n').spill();
      previous = source;
    }
  }

  private IntIntHashMap placeOfFrame() {
    TreeMap<Long, Integer> placeAt = new TreeMap<>();
    for (int i = 0; i < instructions.size(); i++) {
      placeAt.put(instructions.get(i).offset(), i);
    }
    IntIntHashMap places = new IntIntHashMap();
    for (int frame : function.frames.toArray()) {
      places.put(frame, Objects.requireNonNull(placeAt.floorEntry(offsetOf(frame))).getValue());
    }
    return places;
  }

  /** Where no instruction is there to take it in, a caller keeps the address that script prints. */
  private long offsetOf(int frame) {
    FrameTable frames = names.frames();
    return (isDecoded ? frames.address(frame) : frames.shownAddress(frame)) - symbol.start();
  }

  private static String offset(DisassemblyLine instruction) {
    return "+0x" + Long.toHexString(instruction.offset());
  }

  /** As in {@code <memcpy@plt>}, or {@code <+0x1c>} within the function. */
  private String target(DisassemblyLine instruction) {
    long target = instruction.target();
    if (target == DisassemblyLine.NO_TARGET) {
      return "";
    } else if (target > 0 && target < symbol.size()) {
      return " <+0x" + Long.toHexString(target) + ">";
    }
    Symbol other = names.symbol(function.binary, symbol.start() + target);
    if (other == null) {
      return "";
    }
    long offset = symbol.start() + target - other.start();
    String name = names.demangle(other.name());
    return " <" + name + (offset == 0 ? "" : "+0x" + Long.toHexString(offset)) + ">";
  }

  private List<SourceFrame> chainAt(DisassemblyLine instruction) {
    return names.source(function.binary, symbol.start() + instruction.offset());
  }

  /** The function's own line, and what is inlined there. */
  private String source(DisassemblyLine instruction) {
    List<SourceFrame> chain = chainAt(instruction);
    SourceFrame own = function.levelIn(chain);
    String file = own == null ? null : own.file();
    if (own == null || file == null) {
      return chain.isEmpty() ? "" : "no line";
    }
    String inlined = chain.size() > 1 ? chain.getFirst().function() : null;
    String line = Text.baseName(file) + ":" + own.line();
    return inlined == null ? line : line + ", in " + names.demangle(inlined);
  }
}
