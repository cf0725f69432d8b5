package dev.unspool.unwind.flow;

import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.Location;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import dev.unspool.isa.arm.Arm;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Follows a function from its first instruction: how far it reaches, and what frame it builds. */
final class EntrySearch extends Explorer {
  /** How far from its start a function with a switch is taken to extend. */
  private static final int MAX_FUNCTION_BYTES = 1 << 16;

  private final long entry;
  private long wanted = -1;
  private @Nullable Path arrived;
  private @Nullable Path atSwitch;
  private boolean isOpen;
  private boolean hasOverrun;

  EntrySearch(Architecture architecture, Decoder decoder, int budget, long entry) {
    super(architecture, decoder, budget);
    this.entry = entry;
  }

  Reach reach() {
    exploreAll();
    long[] addresses = visited.toArray();
    for (int i = 0; i < addresses.length; i++) {
      addresses[i] &= ~architecture.modeBit();
    }
    Arrays.sort(addresses);
    long extent = atSwitch == null ? 0 : MAX_FUNCTION_BYTES;
    return new Reach(addresses, isOpen || budget <= 0, entry, entry + extent);
  }

  /** The row at an address of this function. One that no path leads to is taken for a case. */
  @Nullable Row rowAt(long address) {
    wanted = address;
    exploreAll();
    boolean mayBeCase = address > entry && address - entry < MAX_FUNCTION_BYTES;
    Path path = arrived == null && mayBeCase ? atSwitch : arrived;
    return path == null ? null : row(path);
  }

  /** No jump table is read: whatever else lies before the next function is taken for a case. */
  private void exploreAll() {
    explore(new Path(architecture, entry));
    Path inBody = Arm.INSTANCE.equals(architecture) ? null : atSwitch; // its tables lie in the code
    hasOverrun = false;
    try {
      for (long at = entry;
          inBody != null && !hasOverrun && budget > 0;
          at = decoder.decode(at).next()) {
        if (!visited.contains(at)) {
          Path start = new Path(inBody);
          start.address = at;
          explore(start);
        }
      }
    } catch (Malformed endOfCode) {
      // There is no further case.
    }
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    if ((path.address & ~architecture.modeBit()) == wanted) {
      arrived = path;
      budget = 0;
    }
    return arrived == null;
  }

  @Override
  void leave(Path path, Flow flow) {
    Value sp = path.sp();
    boolean hasFrame = sp.root().register == architecture.sp() && sp.offset() < 0;
    long popped = architecture.hasLr() ? 0 : architecture.wordSize();
    hasOverrun |= flow == Flow.RETURN ? sp.offset() != popped : flow == Flow.TAIL_CALL && hasFrame;
    if (flow == Flow.COMPUTED_JUMP && hasFrame) {
      atSwitch = atSwitch == null ? new Path(path) : atSwitch;
    } else {
      isOpen |= flow != Flow.RETURN && !hasFrame;
    }
  }

  private @Nullable Row row(Path path) {
    int sp = architecture.sp();
    int base = path.sp().root().register == sp ? sp : architecture.fp();
    if (path.get(base).root().register != sp) {
      return null;
    }
    long pushedByCall = architecture.hasLr() ? 0 : architecture.wordSize();
    Row.Builder row = new Row.Builder();
    row.cfa(Location.registerPlus(base, pushedByCall - path.get(base).offset()));
    int lrBit = architecture.hasLr() ? 1 << architecture.lr() : 0;
    for (int left = decoder.calleeSaved() | lrBit; left != 0; left &= left - 1) {
      int number = Integer.numberOfTrailingZeros(left);
      Value slot = slotOf(path, number);
      if (slot != null && (base != sp || slot.offset() >= path.sp().offset())) {
        row.rule(number, Location.atCfa(slot.offset() - pushedByCall));
      } else if (!path.get(number).isInitial(number)) {
        row.rule(number, Location.UNDEFINED);
      }
    }
    Row made =
        architecture.hasLr()
            ? row.returningBy(architecture.lr(), false)
            : row.build(Location.atCfa(-pushedByCall), false);
    return made.isOutermost() ? null : made;
  }

  /** Where the path first saved a register on the stack. */
  private @Nullable Value slotOf(Path path, int register) {
    Value slot = null;
    for (Path.Store store = path.stores(); store != null; store = store.earlier()) {
      if (store.content().isInitial(register)
          && store.address().root().register == architecture.sp()) {
        slot = store.address();
      }
    }
    return slot;
  }
}
