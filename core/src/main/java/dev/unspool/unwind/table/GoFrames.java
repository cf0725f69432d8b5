package dev.unspool.unwind.table;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.ElfFile;
import dev.unspool.golang.GoFunction;
import dev.unspool.golang.GoTable;
import dev.unspool.isa.Architecture;
import org.jspecify.annotations.Nullable;

/** Rows from the frame sizes in a Go program's function table. */
record GoFrames(GoTable table, Architecture architecture) implements UnwindTable {
  static @Nullable UnwindTable of(ElfFile file, Architecture architecture) {
    GoTable table = GoTable.of(file);
    return table == null ? null : new GoFrames(table, architecture);
  }

  @Override
  public @Nullable Row rowAt(long address) {
    GoFunction function = table.functionAt(address);
    int size = function == null ? -1 : function.frameSize(address);
    if (function == null || size < 0) {
      return null;
    }
    return switch (function.name()) {
      // By name for the releases that mark nothing.
      case "runtime.goexit", "runtime.mstart", "runtime.rt0_go" -> Row.OUTERMOST;
      case "runtime.mcall" -> Row.OUTERMOST; // the scheduler works for no goroutine
      case "runtime.systemstack", "runtime.morestack", "runtime.asmcgocall" -> SWITCHES_STACK;
      // It has a frame of one size on both stacks. On the goroutine's, what stands for its return
      // address is the pc at which that left for C.
      case "runtime.cgocallback" -> architecture.hasLr() ? SWITCHES_STACK : row(size, true);
      // A signal handler makes it look as if the interrupted instruction had called these.
      case "runtime.asyncPreempt", "runtime.sigpanic" -> row(size, true);
      case "runtime.sigtramp" -> row(size, false); // Go's own walk ends here, but ours need not
      default ->
          function.isTopFrame()
              ? Row.OUTERMOST
              : function.writesSp() ? SWITCHES_STACK : row(size, false);
    };
  }

  private Row row(int size, boolean isInjected) {
    int word = architecture.wordSize();
    boolean savesFp = size > 0 && word == Long.BYTES;
    Row.Builder row = new Row.Builder();
    if (!architecture.hasLr()) {
      row.cfa(RegisterRule.registerPlus(architecture.sp(), (long) size + word));
      row.rule(architecture.fp(), savesFp ? RegisterRule.atCfa(-2L * word) : null);
      return row.build(RegisterRule.atCfa(-word), isInjected);
    }
    // The link register is saved at the bottom of the frame. An injected call has pushed the old
    // one.
    long pushed = isInjected ? architecture.stackStep() : 0;
    row.cfa(RegisterRule.registerPlus(architecture.sp(), size + pushed));
    row.rule(architecture.lr(), isInjected ? RegisterRule.atCfa(-pushed) : null);
    return row.build(
        size == 0
            ? RegisterRule.registerPlus(architecture.lr(), 0)
            : RegisterRule.atCfa(-size - pushed),
        isInjected);
  }
}
