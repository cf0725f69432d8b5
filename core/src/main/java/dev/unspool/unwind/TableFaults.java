package dev.unspool.unwind;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.stack.End;
import dev.unspool.unwind.flow.Analyser;
import dev.unspool.unwind.table.TableKind;
import dev.unspool.unwind.table.UnwindTable;
import org.jspecify.annotations.Nullable;

/** Knows the places in which toolchains write wrong rows, and asks the code there. */
record TableFaults(ImageCode code, Architecture architecture) {
  static boolean isFrameless(Row row, Architecture architecture) {
    return row.cfa().countsFrom(architecture.sp())
        && row.cfa().offset() == architecture.pushedByCall();
  }

  /** Null if the row stands; else why a stack ends there, should the code not give a caller. */
  @Nullable End dispute(Site.Place place, Row row, UnwindTable table, TableKind method) {
    if (row.isOutermost() || row.isSignalFrame()) {
      return null;
    } else if (method == TableKind.EXCEPTION_INDEX) {
      return !place.isReturn() && isOutsideBody(place.address(), row) ? End.BAD_TABLE : null;
    }
    // A synchronous table describes a frame only once it is complete, and assembly may have an
    // entry without any directives.
    long within = Analyser.within(architecture, place.address(), place.isReturn());
    boolean mayOmitPrologue =
        isFrameless(row, architecture)
            && (architecture.hasSynchronousTables() || table.isBlankAt(within));
    long entry = mayOmitPrologue ? code.entryOf(within) : 0;
    if (entry != 0 && code.analyser.hasMovedSp(entry, within)) {
      return code.analyser.hasLoadedSp(entry, within) ? End.STACK_SWITCH : End.BAD_TABLE;
    }
    // glibc's lazy binder for aarch64 leaves out of its CFA what the PLT has pushed.
    boolean returnsFromAbove = row.returnAddress().isAtCfa() && row.returnAddress().offset() >= 0;
    return returnsFromAbove || (!place.isReturn() && omitsEpilogue(place.address(), row))
        ? End.BAD_TABLE
        : null;
  }

  /** The exception index describes a function as it is at its calls. */
  private boolean isOutsideBody(long pc, Row row) {
    Row analysed = code.rowIfIndexed(pc);
    return analysed != null && !(countAlike(row, analysed) && agree(row, analysed));
  }

  /** A synchronous table may, and GCC's does in a function that has realigned its stack. */
  private boolean omitsEpilogue(long pc, Row row) {
    RegisterRule fp = row.rule(architecture.fp());
    boolean isRealigned = fp != null && fp.expression() != null;
    Row analysed =
        isRealigned || architecture.hasSynchronousTables() ? code.analyser.epilogueAt(pc) : null;
    return analysed != null
        && ((isRealigned && analysed.rule(architecture.fp()) == null) || !agree(row, analysed));
  }

  private static boolean countAlike(Row table, Row analysed) {
    return analysed.cfa().countsFrom(table.cfa().register())
        && table.cfa().countsFrom(analysed.cfa().register());
  }

  private static boolean agree(Row table, Row analysed) {
    return countAlike(table, analysed)
        ? table.cfa().offset() == analysed.cfa().offset()
        : analysed.returnAddress().inMemory();
  }
}
