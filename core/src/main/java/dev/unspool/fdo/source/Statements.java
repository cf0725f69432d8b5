package dev.unspool.fdo.source;

import dev.unspool.fdo.program.FunctionBlocks;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Finds the statements that begin in each basic block, from GCC's statement frontiers: the rows of
 * the line table that have {@code is_stmt}. The optimiser moves and deletes a statement's
 * instructions, but leaves its marker where it was, and copies that with the block. So a statement
 * ran as often as all of its markers together.
 *
 * <p>A marker has no length, so no range of an inlined function holds it. It belongs to the nearest
 * instruction of its block whose inline chain has a function around its line. And the markers at
 * the end of a block share their address with those at the start of the next, if the one runs into
 * the other. Those belong to the later block only if that has an instruction of their line.
 */
final class Statements {
  /** A marker's inline chain, and the first instruction of its block. */
  record Marker(List<SourceFrame> chain, int block) {}

  private final FunctionBlocks code;
  private final List<List<SourceFrame>> chains;
  private final Map<SourceFrame, Integer> lastLines = new HashMap<>();
  final Set<Marker> markers = new LinkedHashSet<>();

  /** {@code chains} has the inline chain of each instruction. */
  Statements(FunctionBlocks code, List<List<SourceFrame>> chains) {
    this.code = code;
    this.chains = chains;
    for (List<SourceFrame> chain : chains) {
      for (SourceFrame frame : chain) {
        lastLines.merge(functionOf(frame), frame.line(), Math::max);
      }
    }
  }

  private static SourceFrame functionOf(SourceFrame frame) {
    return frame.at(frame.file(), 0);
  }

  /** Adds a row that has the address of an instruction. */
  void add(int index, SourceFrame row) {
    boolean isShared = index > 0 && code.startsBlock(index) && !code.canBranch(index - 1);
    int place = isShared && !hasLine(index, row) ? index - 1 : index;
    int first = code.blockStart(place);
    int end = code.blockEnd(place);
    List<SourceFrame> chain = null;
    for (int away = 0; chain == null && (place + away < end || place - away > first); away++) {
      chain = place + away < end ? within(chains.get(place + away), row) : null;
      chain =
          chain == null && place - away > first ? within(chains.get(place - away - 1), row) : chain;
    }
    if (chain != null) {
      markers.add(new Marker(chain, first));
    }
  }

  private boolean hasLine(int block, SourceFrame row) {
    for (List<SourceFrame> chain : chains.subList(block, code.blockEnd(block))) {
      for (SourceFrame frame : chain) {
        if (frame.line() == row.line() && Objects.equals(frame.file(), row.file())) {
          return true;
        }
      }
    }
    return false;
  }

  /** The row under the callers of the innermost function around it; null if none is. */
  private @Nullable List<SourceFrame> within(List<SourceFrame> chain, SourceFrame row) {
    for (int level = 0; level < chain.size(); level++) {
      SourceFrame frame = chain.get(level);
      if (Objects.equals(frame.file(), row.file())
          && frame.functionLine() <= row.line()
          && row.line() <= lastLines.getOrDefault(functionOf(frame), 0)) {
        List<SourceFrame> found = new ArrayList<>(chain.subList(level, chain.size()));
        found.set(
            0,
            new SourceFrame(
                frame.function(),
                row.file(),
                row.line(),
                row.discriminator(),
                frame.functionLine(),
                frame.definition()));
        return found;
      }
    }
    return null;
  }
}
