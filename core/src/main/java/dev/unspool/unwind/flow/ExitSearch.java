package dev.unspool.unwind.flow;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import dev.unspool.unwind.flow.Exit.Kind;
import dev.unspool.unwind.flow.Routes.Route;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** Follows a function to its returns: what the epilogue restores shows where it was saved. */
class ExitSearch extends Explorer {
  private static final int MAX_OF_A_KIND = 3;

  /** After a likely exit, a little more is read in case that one lies in the next function. */
  private static final int SECOND_OPINION = 100;

  private final List<Exit> returns = new ArrayList<>();
  private final List<Exit> jumps = new ArrayList<>();
  private int doubtsAtStart;
  private int doubtfulLeft = Analyser.MAX_DOUBTFUL;

  ExitSearch(Analyser analyser, int budget) {
    super(analyser, budget);
  }

  /** The exits, the most certain first. */
  final List<Exit> from(long address, boolean isReturn) {
    Path start = new Path(architecture, address);
    if (isReturn) {
      start.inCall = decoder.callBefore(address);
      start.call(analyser.preservedBy(start.inCall), analyser.poppedBy(start.inCall));
      start.mayOverrun = true;
      start.doubts = doubtsAtStart = 1;
    }
    explore(start);
    returns.addAll(jumps);
    return returns;
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    Route route = analyser.routes.from(path.address);
    if (route != null && !path.hasPassedSwitch) {
      analyser.routes.add(path.history(), route);
      replay(new Path(path), route);
    }
    return path.doubts == doubtsAtStart || doubtfulLeft-- > 0;
  }

  private void replay(Path path, Route route) {
    for (Route left = route; left != null; left = left.rest()) {
      path.apply(left.instruction());
      if (left.instruction().isCall()) {
        passCall(path, left.instruction());
        path.doubts++;
      } else if (left.rest() == null) {
        addReturn(path, left.instruction());
      }
    }
  }

  @Override
  final void leave(Path path, Instruction last) {
    if (last.flow() != Flow.COMPUTED_JUMP) {
      if (returns.isEmpty() && !path.hasPassedSwitch) {
        analyser.routes.add(path.history(), null);
      }
      addReturn(path, last);
      return;
    }
    if (!path.jumpsByTable()) {
      add(jumps, row(path::get, path.sp(), path.get(architecture.pc())), Kind.JUMP_BACK);
    }
    addTailCall(path);
  }

  /** For a path at a jump that may leave the function. */
  final void addTailCall(Path path) {
    add(jumps, rowOfTailCall(path), Kind.TAIL_CALL);
  }

  private void addReturn(Path path, Instruction last) {
    Row row =
        last.flow() == Flow.RETURN
            ? row(path::get, path.sp(), path.get(architecture.pc()))
            : rowOfTailCall(path);
    if (row != null) {
      // A stack pointer from any other register may be that of another context.
      int base = row.cfa().register();
      boolean keepsStack = base == architecture.sp() || base == architecture.fp();
      addReturn(row, path.doubts == 0 && keepsStack ? Kind.SURE : Kind.RETURN);
    }
  }

  final void addReturn(Row row, Kind kind) {
    add(returns, row, kind);
    budget = Math.min(budget, kind == Kind.SURE ? 0 : SECOND_OPINION);
  }

  private static void add(List<Exit> exits, @Nullable Row row, Kind kind) {
    for (int i = 0; row != null && i < exits.size(); i++) {
      Row known = exits.get(i).row();
      if (known.cfa().equals(row.cfa()) && known.returnAddress().equals(row.returnAddress())) {
        if (kind == Kind.SURE) {
          exits.addFirst(new Exit(exits.remove(i).row(), kind));
        }
        return;
      }
    }
    if (row != null && (kind == Kind.SURE || exits.size() < MAX_OF_A_KIND)) {
      exits.add(kind == Kind.SURE ? 0 : exits.size(), new Exit(row, kind));
    }
  }

  private @Nullable Row rowOfTailCall(Path path) {
    return architecture.hasLr()
        ? row(path::get, path.sp(), path.get(architecture.lr()))
        : row(path::get, path.sp().plus(architecture.wordSize()), path.load(path.sp()));
  }

  /** The row that gives the caller these values. */
  final @Nullable Row row(IntFunction<Value> registers, Value callerSp, Value returnAddress) {
    Row.Builder row = new Row.Builder();
    Value cfa = callerSp;
    Value savedSp = callerSp.root().address;
    Value slot = returnAddress.slot();
    if (callerSp.isFromRegister()) {
      if (cfa.root().register == architecture.sp() && cfa.offset() < 0) {
        return null; // a jump within the function: its caller's frame cannot lie below its own
      }
      row.cfa(RegisterRule.registerPlus(cfa.root().register, cfa.offset()));
    } else if (savedSp != null && savedSp.isFromRegister()) { // a function that realigned its stack
      row.cfa(RegisterRule.atRegister(savedSp.root().register, savedSp.offset()));
      row.rule(architecture.sp(), RegisterRule.cfaPlus(callerSp.offset()));
      cfa = callerSp.plus(-callerSp.offset());
    } else if (slot != null && slot.isFromRegister() && !architecture.hasLr()) {
      // It drops a varying number of arguments, so only the least stack pointer is known.
      cfa = slot.plus(architecture.wordSize());
      row.cfa(RegisterRule.registerPlus(cfa.root().register, cfa.offset()));
      row.rule(architecture.sp(), RegisterRule.UNDEFINED);
    } else {
      return null;
    }
    for (int left = decoder.calleeSaved(); left != 0; left &= left - 1) {
      int number = Integer.numberOfTrailingZeros(left);
      Value value = registers.apply(number);
      if (!value.isInitial(number)) {
        row.rule(number, location(value, cfa));
      }
    }
    RegisterRule returnsTo = location(returnAddress, cfa);
    return returnsTo.equals(RegisterRule.UNDEFINED) ? null : row.build(returnsTo, false);
  }

  private static RegisterRule location(Value value, Value cfa) {
    Value slot = value.slot();
    if (value.isFromRegister()) {
      return RegisterRule.registerPlus(value.root().register, value.offset());
    }
    if (slot != null && slot.root() == cfa.root()) {
      return RegisterRule.atCfa(slot.offset() - cfa.offset());
    }
    return slot != null && slot.isFromRegister()
        ? RegisterRule.atRegister(slot.root().register, slot.offset())
        : RegisterRule.UNDEFINED;
  }
}
