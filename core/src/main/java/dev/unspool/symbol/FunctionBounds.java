package dev.unspool.symbol;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Extent;
import dev.unspool.base.Lazy;
import dev.unspool.base.Malformed;
import dev.unspool.elf.Image;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Decoder;
import dev.unspool.isa.Instruction;
import dev.unspool.isa.Instruction.Flow;
import dev.unspool.unwind.table.TableKind;
import dev.unspool.unwind.table.UnwindTable;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Where functions start and end when no symbol says: by unwind tables, and else by their code. */
final class FunctionBounds {
  private static final int MAX_INSTRUCTIONS = 1 << 16;

  /** Assembly aligns a loop to no more than a cache line. */
  private static final int MAX_PADDING = 64;

  private final Architecture architecture;
  private final Lazy<Decoder> decoder;
  private final Map<TableKind, Lazy<Optional<UnwindTable>>> tables = new EnumMap<>(TableKind.class);

  FunctionBounds(Image image, Architecture architecture) {
    this.architecture = architecture;
    decoder = new Lazy<>(() -> architecture.decoder(image.file().code()));
    for (TableKind method : TableKind.values()) {
      if (method != TableKind.GO) { // which names its functions itself
        tables.put(method, new Lazy<>(() -> Optional.ofNullable(method.open(image, architecture))));
      }
    }
  }

  /** The code of the unwind entry that describes an address. */
  @Nullable Extent entryAt(long address) {
    for (TableKind method : tables.keySet()) {
      Extent entry = entryFrom(method, address);
      if (entry != null && entry.contains(address) && describes(method, address)) {
        return entry;
      }
    }
    return null;
  }

  /**
   * Where the code of a symbol without a size ends: with its own unwind entry, or where the next
   * begins.
   *
   * @param limit where it ends at the latest
   * @param hidesFunctions the file is stripped, so that functions without a symbol or an entry may
   *     follow
   */
  long endOfLabel(long start, long limit, boolean hidesFunctions) {
    long end = limit;
    for (TableKind method : tables.keySet()) {
      Extent entry = entryFrom(method, start);
      if (entry != null) {
        end = Math.min(end, entry.contains(start) ? entry.end() : entry.start());
        if (entry.contains(start) && method != TableKind.EXCEPTION_INDEX) {
          return end;
        }
      }
    }
    return hidesFunctions ? Math.min(end, endOfReach(start, end)) : end;
  }

  /** Where a function that does nothing but jump goes, or 0. */
  long targetOfThunk(long start, long size) {
    try {
      long at = decoder.get().readings(start)[0];
      Instruction first = decoder.get().decode(at);
      boolean isLandingPad = first.flow() == Flow.NEXT && first.effects().isEmpty();
      Instruction jump = isLandingPad ? decoder.get().decode(first.next()) : first;
      boolean isAll = jump.flow() == Flow.JUMP && !jump.isConditional() && jump.next() == at + size;
      return isAll ? plain(jump.target()) : 0;
    } catch (Malformed noCode) {
      return 0;
    }
  }

  /**
   * The end of the unbroken run of instructions that can be reached from a label. Padding does not
   * break it, but a jump that skips only padding is a tail call to the next function.
   */
  private long endOfReach(long start, long limit) {
    long end = start;
    long afterJump = 0;
    for (Map.Entry<Long, Instruction> entry : reach(start, limit).entrySet()) {
      long at = entry.getKey();
      if (at == afterJump || at - end >= Math.min(MAX_PADDING, Long.lowestOneBit(at))) {
        break;
      }
      Instruction instruction = entry.getValue();
      end = Math.max(end, plain(instruction.next()));
      afterJump =
          instruction.flow() == Flow.JUMP && !instruction.isConditional()
              ? plain(instruction.target())
              : 0;
    }
    return end > start ? end : limit; // the file may not hold the code
  }

  private SortedMap<Long, Instruction> reach(long start, long limit) {
    SortedMap<Long, Instruction> reached = new TreeMap<>();
    try {
      LongArrayList pending = LongArrayList.from(decoder.get().readings(start)[0]);
      while (!pending.isEmpty() && reached.size() < MAX_INSTRUCTIONS) {
        long at = pending.removeLast();
        if (plain(at) < start || plain(at) >= limit || reached.containsKey(plain(at))) {
          continue;
        }
        Instruction instruction = decoder.get().decode(at);
        reached.put(plain(at), instruction);
        Flow flow = instruction.flow();
        if (flow == Flow.JUMP) {
          pending.add(instruction.target());
        }
        if (instruction.isConditional()
            || instruction.isCall()
            || flow == Flow.NEXT
            || flow == Flow.SYSTEM_CALL) {
          pending.add(instruction.next());
        }
      }
    } catch (Malformed noCode) {
      // What was reached so far is the label's.
    }
    return reached;
  }

  private long plain(long address) {
    return address & ~architecture.modeBit();
  }

  private @Nullable Extent entryFrom(TableKind method, long address) {
    try {
      UnwindTable table = table(method);
      return table == null ? null : table.extentFrom(address);
    } catch (Malformed damaged) {
      return null;
    }
  }

  /** An exception index has entries for the stretches of code that it does not describe, too. */
  private boolean describes(TableKind method, long address) {
    try {
      return method != TableKind.EXCEPTION_INDEX
          || Objects.requireNonNull(table(method)).rowAt(address) != null;
    } catch (Malformed damaged) {
      return false;
    }
  }

  private @Nullable UnwindTable table(TableKind method) {
    return Objects.requireNonNull(tables.get(method)).get().orElse(null);
  }
}
