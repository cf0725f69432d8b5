package dev.unspool.view.report;

import static dev.unspool.profile.Selection.allows;

import dev.unspool.elf.Binary;
import dev.unspool.process.Task;
import dev.unspool.profile.Functions;
import java.util.BitSet;
import java.util.Set;

/**
 * Chooses the rows. What it leaves out still counts in the total, unless shares are relative. An
 * empty set lets everything pass.
 *
 * @param symbolPart what a function's name must contain
 */
public record RowFilter(Tasks tasks, Set<String> binaries, Set<String> symbols, String symbolPart) {
  public record Tasks(Set<String> comms, BitSet pids, BitSet tids) {
    public boolean accepts(Task task) {
      return allows(comms, task.comm()) && allows(pids, task.pid()) && allows(tids, task.tid());
    }
  }

  boolean accepts(Binary binary, Functions functions, int function) {
    return (binaries.isEmpty() || binary.isAmong(binaries))
        && (symbols.isEmpty() || functions.isAmong(function, symbols))
        && (symbolPart.isEmpty()
            || (functions.hasSymbol(function) && functions.name(function).contains(symbolPart)));
  }

  boolean acceptsAllCode() {
    return binaries.isEmpty() && symbols.isEmpty() && symbolPart.isEmpty();
  }

  /** The values that may stand in a column. */
  Set<String> choicesFor(SortKey key) {
    return switch (key) {
      case COMM -> tasks.comms();
      case DSO -> binaries;
      case SYMBOL -> symbols;
      default -> Set.of();
    };
  }
}
