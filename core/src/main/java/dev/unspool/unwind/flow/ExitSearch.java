package dev.unspool.unwind.flow;

import dev.unspool.dwarf.frame.Location;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import dev.unspool.unwind.flow.Exit.Certainty;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Follows a function to its returns: what the epilogue restores shows where it was saved. */
final class ExitSearch extends Explorer {
  private static final int MAX_OF_A_KIND = 3;

  /** After a likely exit, a little more is read in case that one lies in the next function. */
  private static final int SECOND_OPINION = 100;

  private final List<Exit> returns = new ArrayList<>();
  private final List<Exit> jumps = new ArrayList<>();
  private final boolean crossesCalls;

  ExitSearch(Architecture architecture, Decoder decoder, int budget, boolean crossesCalls) {
    super(architecture, decoder, budget);
    this.crossesCalls = crossesCalls;
  }

  /** The exits, the most certain first. */
  List<Exit> from(long address, boolean isReturn) {
    Path start = new Path(architecture, address);
    if (isReturn) {
      start.call(decoder.calleeSaved());
      start.doubts = 1;
    }
    explore(start);
    returns.addAll(jumps);
    return returns;
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    return crossesCalls || path.doubts == 0;
  }

  @Override
  void leave(Path path, Flow flow) {
    Value cfa = path.sp();
    Value returnAddress;
    if (flow == Flow.RETURN) {
      returnAddress = path.get(architecture.pc());
    } else if (architecture.hasLr()) {
      returnAddress = path.get(architecture.lr());
    } else {
      returnAddress = path.load(cfa);
      cfa = cfa.plus(architecture.wordSize());
    }
    Row row = row(path, cfa, returnAddress);
    if (row == null) {
      return;
    }
    if (flow == Flow.COMPUTED_JUMP) {
      add(jumps, new Exit(row, Certainty.POSSIBLE));
    } else {
      add(returns, new Exit(row, path.doubts == 0 ? Certainty.SURE : Certainty.LIKELY));
      budget = Math.min(budget, path.doubts == 0 ? 0 : SECOND_OPINION);
    }
  }

  private static void add(List<Exit> exits, Exit added) {
    Location cfa = added.row().cfa();
    for (Exit exit : exits) {
      if (exit.row().cfa().countsFrom(cfa.register())
          && exit.row().cfa().offset() == cfa.offset()) {
        return;
      }
    }
    if (exits.size() < MAX_OF_A_KIND) {
      exits.add(added);
    }
  }

  private @Nullable Row row(Path path, Value callerSp, Value returnAddress) {
    Row.Builder row = new Row.Builder();
    Value cfa = callerSp;
    Value savedSp = callerSp.root().address;
    if (callerSp.isFromRegister()) {
      if (cfa.root().register == architecture.sp() && cfa.offset() < 0) {
        return null; // a jump within the function: its caller's frame cannot lie below its own
      }
      row.cfa(Location.registerPlus(cfa.root().register, cfa.offset()));
    } else if (savedSp != null && savedSp.isFromRegister()) { // a function that realigned its stack
      row.cfa(Location.atRegister(savedSp.root().register, savedSp.offset()));
      row.rule(architecture.sp(), Location.cfaPlus(callerSp.offset()));
      cfa = callerSp.plus(-callerSp.offset());
    } else {
      return null;
    }
    for (int left = decoder.calleeSaved(); left != 0; left &= left - 1) {
      int number = Integer.numberOfTrailingZeros(left);
      if (!path.get(number).isInitial(number)) {
        row.rule(number, location(path.get(number), cfa));
      }
    }
    Location returnsTo = location(returnAddress, cfa);
    boolean isSound =
        returnsTo.inMemory() || (architecture.hasLr() && returnAddress.isFromRegister());
    return isSound ? row.build(returnsTo, false) : null;
  }

  private static Location location(Value value, Value cfa) {
    Value slot = value.slot();
    if (value.isFromRegister()) {
      return Location.registerPlus(value.root().register, value.offset());
    }
    if (slot != null && slot.root() == cfa.root()) {
      return Location.atCfa(slot.offset() - cfa.offset());
    }
    return slot != null && slot.isFromRegister()
        ? Location.atRegister(slot.root().register, slot.offset())
        : Location.UNDEFINED;
  }
}
