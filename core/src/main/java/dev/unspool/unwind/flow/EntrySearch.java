package dev.unspool.unwind.flow;

import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Follows a function from its first instruction: how far it reaches, and what frame it builds. */
final class EntrySearch extends Explorer {
  private static final int MAX_INSTRUCTIONS = 20_000;

  /** How far from its start a function with a switch is taken to extend, if nothing tells. */
  private static final int MAX_FUNCTION_BYTES = 1 << 16;

  private final long entry;
  private final Extent function;
  private final boolean isExtentKnown;
  private final Value returnAddress = Value.unknown();
  private final Path start;
  private final Value entrySp;
  private final Set<String> imports = new TreeSet<>();
  private long wanted = -1;
  private @Nullable Path arrived;
  private @Nullable Path atSwitch;
  private boolean isOpen;
  private boolean hasOverrun;

  EntrySearch(Analyser analyser, long entry) {
    super(analyser, MAX_INSTRUCTIONS);
    this.entry = entry;
    long first = entry & ~architecture.modeBit();
    Extent known = analyser.landmarks.functionAt(first);
    isExtentKnown = known != null;
    function = known != null ? known : new Extent(first, first + MAX_FUNCTION_BYTES);
    start = new Path(architecture, entry);
    entrySp = start.sp();
    if (!architecture.hasLr()) {
      start.store(entrySp, returnAddress);
    }
  }

  Reach reach() {
    exploreAll();
    long[] addresses = visited.toArray();
    for (int i = 0; i < addresses.length; i++) {
      addresses[i] &= ~architecture.modeBit();
    }
    Arrays.sort(addresses);
    Extent cases = atSwitch == null ? new Extent(0, 0) : function;
    return new Reach(addresses, cases, List.copyOf(imports), isOpen || budget <= 0);
  }

  /** The row at an address of this function. One that no path leads to is taken for a case. */
  @Nullable Row rowAt(long address) {
    wanted = address;
    exploreAll();
    Path path = arrived == null && function.contains(address) ? atSwitch : arrived;
    return path == null ? null : row(path);
  }

  /** No jump table is read: whatever else lies before the next function is taken for a case. */
  private void exploreAll() {
    explore(start);
    Path inBody = decoder.hasTablesInCode() || !analyser.landmarks.isCompiled() ? null : atSwitch;
    hasOverrun = false;
    try {
      for (long at = entry;
          inBody != null && function.contains(at) && (isExtentKnown || !hasOverrun) && budget > 0;
          at = decoder.decode(at).next()) {
        if (!visited.contains(at)) {
          Path inCase = new Path(inBody);
          inCase.address = at;
          explore(inCase);
        }
      }
    } catch (Malformed endOfCode) {
      // There is no further case.
    }
  }

  @Override
  boolean visit(Path path, Instruction instruction) {
    path.isSpVague |= wanted != -1 && analyser.stackUseOf(entry).variesAt(path.address);
    long within = Analyser.within(architecture, instruction.next(), true);
    boolean isWantedCall = instruction.isCall() && within == wanted;
    if (isWantedCall || (path.address & ~architecture.modeBit()) == wanted) {
      if (isWantedCall) {
        path.call(analyser.preservedBy(instruction), 0);
      }
      arrived = path;
      budget = 0;
      return false;
    }
    if (instruction.isCall()) {
      visited.add(within); // so that its reach includes a call that does not return
    }
    String imported = instruction.isCall() ? null : analyser.landmarks.importOf(instruction);
    if (imported != null) {
      imports.add(imported);
    }
    return imported == null || instruction.isConditional() || wanted != -1;
  }

  @Override
  void leave(Path path, Instruction last) {
    Value sp = path.sp();
    Flow flow = last.flow();
    boolean hasFrame = sp.root() != entrySp.root() || sp.offset() < 0;
    hasOverrun |=
        flow == Flow.RETURN
            ? sp.offset() != architecture.pushedByCall()
            : flow == Flow.TAIL_CALL && hasFrame;
    boolean isOwn = function.contains((last.next() & ~architecture.modeBit()) - 1);
    if (flow == Flow.COMPUTED_JUMP && hasFrame && isOwn && path.jumpsByTable()) {
      atSwitch = atSwitch == null ? new Path(path) : atSwitch;
    } else {
      isOpen |= flow == Flow.COMPUTED_JUMP || (flow == Flow.TAIL_CALL && !hasFrame);
    }
  }

  private @Nullable Row row(Path path) {
    int base = baseOf(path);
    if (base == Architecture.NO_REGISTER) {
      return null;
    }
    long cfa = architecture.pushedByCall();
    Row.Builder row = new Row.Builder();
    row.cfa(RegisterRule.registerPlus(base, cfa - path.get(base).offset()));
    int lrBit = architecture.hasLr() ? 1 << architecture.lr() : 0;
    for (int left = decoder.calleeSaved() | lrBit; left != 0; left &= left - 1) {
      int number = Integer.numberOfTrailingZeros(left);
      Value slot = slotOf(path, number);
      if (slot != null && !isPopped(path, slot)) {
        row.rule(number, locationOf(path, slot));
      } else if (!path.get(number).isInitial(number)) {
        row.rule(number, RegisterRule.UNDEFINED);
      }
    }
    Row made =
        architecture.hasLr()
            ? row.returningBy(architecture.lr(), false)
            : row.build(placeOfReturnAddress(path), false);
    return made.isOutermost() ? null : made;
  }

  /** The frame pointer is preferred, since a callee may pop its arguments. */
  private int baseOf(Path path) {
    Value fp = path.get(architecture.fp());
    boolean isFpKnown = fp.root() == entrySp.root();
    if (isFpKnown && path.load(fp).isInitial(architecture.fp()) && !isPopped(path, fp)) {
      return architecture.fp();
    } else if (path.sp().root() == entrySp.root() && !path.isSpVague) {
      return architecture.sp();
    }
    // A function that realigns its stack keeps the old stack pointer in some register.
    for (int number = 0; number < architecture.pc(); number++) {
      if (number != architecture.sp() && path.get(number).root() == entrySp.root()) {
        return isFpKnown ? architecture.fp() : number;
      }
    }
    return Architecture.NO_REGISTER;
  }

  private RegisterRule locationOf(Path path, Value slot) {
    if (slot.root() == entrySp.root()) {
      return RegisterRule.atCfa(slot.offset() - architecture.pushedByCall());
    }
    for (int base : new int[] {architecture.fp(), architecture.sp()}) {
      if (slot.root() == path.get(base).root()) {
        return RegisterRule.atRegister(base, slot.offset() - path.get(base).offset());
      }
    }
    return RegisterRule.UNDEFINED;
  }

  private boolean isPopped(Path path, Value slot) {
    return path.sp().root() == slot.root() && slot.offset() < path.sp().offset();
  }

  /** Hand-written code may move it to a register, and push it elsewhere. */
  private RegisterRule placeOfReturnAddress(Path path) {
    for (Path.Store store = path.stores(); store != null; store = store.earlier()) {
      Value slot = store.address();
      if (slot.root() == entrySp.root()
          && !isPopped(path, slot)
          && path.load(slot).is(returnAddress)) {
        return locationOf(path, slot);
      }
    }
    for (int number = 0; number < architecture.pc(); number++) {
      if (path.get(number).is(returnAddress)) {
        return RegisterRule.registerPlus(number, 0);
      }
    }
    return RegisterRule.UNDEFINED;
  }

  /** Where the path first saved a register on the stack. */
  private @Nullable Value slotOf(Path path, int register) {
    Value slot = null;
    for (Path.Store store = path.stores(); store != null; store = store.earlier()) {
      if (store.content().isInitial(register)
          && store.address().root().register != architecture.fp()) {
        slot = store.address();
      }
    }
    return slot;
  }
}
