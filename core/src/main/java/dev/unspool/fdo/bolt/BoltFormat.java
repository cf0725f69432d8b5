package dev.unspool.fdo.bolt;

import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.fdo.bolt.AddressTranslation.Fragment;
import dev.unspool.fdo.count.Counts;
import dev.unspool.fdo.program.FunctionBlocks;
import dev.unspool.fdo.program.Program;
import dev.unspool.fdo.program.ProgramAddress;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** BOLT's fdata: the edges between instructions, each named by its function and its offset. */
public final class BoltFormat {
  private static final String OUTSIDE = "0 [unknown] 0";

  private final Program program;
  private final BoltNames boltNames;
  private final @Nullable AddressTranslation translation;
  private final Map<FunctionBlocks, String> names = new HashMap<>();
  private final Map<String, long[]> edges = new TreeMap<>(); // mispredictions, then count

  public BoltFormat(Program program) {
    this.program = program;
    translation = translationOf(program);
    boltNames = new BoltNames(program, translation != null);
  }

  /** BOLT takes no program that it has rewritten, so a profile of one is of use to the original. */
  private static @Nullable AddressTranslation translationOf(Program program) {
    ElfFile file = program.file();
    Section note = file.section(".note.bolt_bat");
    if (note == null) {
      if (file.section(".note.bolt_info") != null || file.section(".bolt.org.text") != null) {
        throw new Failure(
            "no profile: BOLT has rewritten "
                + program.name
                + " and left no way back to the original's addresses.\n"
                + "Give llvm-bolt -enable-bat, or record the original.");
      }
      return null;
    }
    try {
      return AddressTranslation.of(file.bytes(note));
    } catch (Malformed unknown) {
      throw new Failure(
          "no profile: cannot read BOLT's address translation in "
              + program.name
              + ": "
              + unknown.message()
              + ".\nRecord the original, or rewrite it with another release of BOLT than 18.");
    }
  }

  public boolean isForOriginal() {
    return translation != null;
  }

  public byte[] encode(Counts counts) {
    StringBuilder out = new StringBuilder();
    if (counts.hasBranches) {
      putEdges(counts, putOrigin(out));
    } else {
      putSamples(counts, out);
    }
    return Text.encode(out.toString());
  }

  /** BOLT then bears with an edge that passes over a block which it had removed. */
  private StringBuilder putOrigin(StringBuilder out) {
    return out.append(isForOriginal() ? "boltedcollection\n" : "");
  }

  private void putEdges(Counts counts, StringBuilder out) {
    for (Counts.Branch branch : counts.branches) {
      add(source(branch.from()), target(branch.to()), branch.mispredicted(), branch.count());
    }
    for (Counts.Body body : counts.bodies()) {
      addFallThroughs(body);
    }
    for (Map.Entry<String, long[]> edge : edges.entrySet()) {
      out.append(edge.getKey()).append(' ').append(edge.getValue()[0]);
      out.append(' ').append(edge.getValue()[1]).append('\n');
    }
  }

  /** No branch record shows the way from a block into the one that follows it. */
  private void addFallThroughs(Counts.Body body) {
    FunctionBlocks function = body.function;
    Fragment moved = fragmentOf(function);
    for (int index = 1; index < function.size(); index++) {
      if (moved == null ? function.startsBlock(index) : moved.startsBlock(function.offset(index))) {
        // A range ends at a call, and the next one starts where that returns to.
        long count = function.isCall(index - 1) ? body.hits[index - 1] : body.passes[index - 1];
        if (count > 0) {
          add(source(function, index - 1), target(function, index), 0, count);
        }
      }
    }
  }

  private void add(String from, String to, long mispredicted, long count) {
    long[] edge = edges.computeIfAbsent(from + " " + to, _ -> new long[2]);
    edge[0] += mispredicted;
    edge[1] += count;
  }

  private void putSamples(Counts counts, StringBuilder out) {
    out.append("no_lbr");
    for (String event : counts.events) {
      out.append(' ').append(Text.printable(event).replace(' ', '_')).append(':');
    }
    putOrigin(out.append('\n'));
    for (Counts.Body body : counts.bodies()) {
      for (int index = 0; index < body.hits.length; index++) {
        if (body.hits[index] > 0) {
          out.append(target(body.function, index))
              .append(' ')
              .append(body.hits[index])
              .append('\n');
        }
      }
    }
  }

  private String source(@Nullable ProgramAddress place) {
    return place == null ? OUTSIDE : source(place.function(), place.index());
  }

  private String target(@Nullable ProgramAddress place) {
    return place == null ? OUTSIDE : target(place.function(), place.index());
  }

  private String source(FunctionBlocks function, int index) {
    Fragment moved = fragmentOf(function);
    long offset = function.offset(index);
    return place(function, moved == null ? offset : moved.source(offset));
  }

  private String target(FunctionBlocks function, int index) {
    Fragment moved = fragmentOf(function);
    long offset = function.offset(index);
    return place(function, moved == null ? offset : moved.target(offset));
  }

  private @Nullable Fragment fragmentOf(FunctionBlocks function) {
    return translation == null ? null : translation.at(function.start);
  }

  private String place(FunctionBlocks function, long offset) {
    return "1 " + names.computeIfAbsent(function, this::nameOf) + " " + Long.toHexString(offset);
  }

  private String nameOf(FunctionBlocks function) {
    Fragment moved = fragmentOf(function);
    FunctionBlocks whole = moved == null ? null : program.functionAt(moved.function);
    return boltNames.of(whole == null ? function : whole);
  }
}
