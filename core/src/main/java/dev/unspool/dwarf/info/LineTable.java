package dev.unspool.dwarf.info;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.base.RangeIndex;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The rows that a unit's line program makes. They come in sequences of rising addresses. Rows take
 * many times the room of their program, so only a few are kept as checkpoints, and a look-up runs
 * the program on from one of those.
 */
final class LineTable {
  private static final int ROWS_PER_CHECKPOINT = 16;

  private final Unit unit;
  private final LineProgram.@Nullable Header header;
  private final long[] addresses; // by checkpoint
  private final int[] states;

  /** Each value is a first checkpoint, then the one past the last. */
  private final RangeIndex sequences;

  LineTable(Unit unit) {
    this.unit = unit;
    Ranges found = new Ranges(unit.file());
    LongArrayList keptAddresses = new LongArrayList();
    IntArrayList keptStates = new IntArrayList();
    LineProgram.Header read = null;
    try {
      if (unit.root().has(Attribute.STMT_LIST)) {
        read = new LineProgram.Header(unit);
        scan(new LineProgram(read), keptAddresses, keptStates, found);
      }
    } catch (Malformed damaged) {
      unit.file().report(damaged); // The sequences before the damage are still true.
    }
    header = read;
    addresses = keptAddresses.toArray();
    states = keptStates.toArray();
    sequences = found.index();
  }

  private static void scan(
      LineProgram row, LongArrayList addresses, IntArrayList states, Ranges sequences) {
    int first = 0;
    int count = 0;
    while (row.nextRow()) {
      if (!row.isEnd && count++ % ROWS_PER_CHECKPOINT == 0) {
        addresses.add(row.address);
        row.save(states);
      } else if (row.isEnd && count > 0) {
        sequences.add(addresses.get(first), row.address, (long) first << 32 | addresses.size());
        first = addresses.size();
        count = 0;
      }
    }
  }

  /** Reads no more than the header. */
  static Optional<SourceFiles> filesOf(Unit unit) {
    try {
      return unit.root().has(Attribute.STMT_LIST)
          ? Optional.of(new LineProgram.Header(unit).files())
          : Optional.empty();
    } catch (Malformed damaged) {
      unit.file().report(damaged);
      return Optional.empty();
    }
  }

  /** The last row at or below the address, as a frame without a function. */
  @Nullable SourceFrame at(long address) {
    LineProgram row = checkpointBefore(address);
    if (row == null) {
      return null;
    }
    int file;
    int line;
    int discriminator;
    do {
      file = row.file;
      line = row.line;
      discriminator = row.discriminator;
    } while (moves(row, address));
    return new SourceFrame(null, unit.sourceFile(file), line, discriminator, 0);
  }

  /** The rows with is_stmt that have just this address, the last first. */
  List<SourceFrame> statementsAt(long address) {
    List<SourceFrame> found = new ArrayList<>();
    LineProgram row = checkpointBefore(address);
    for (; row != null; row = moves(row, address) ? row : null) {
      if (row.address == address && row.isStatement) {
        found.add(new SourceFrame(null, unit.sourceFile(row.file), row.line, row.discriminator, 0));
      }
    }
    return found.reversed();
  }

  /** Location views number the rows that share an address, from 0. Gives 0 if there is none. */
  int lineOfView(long address, long view) {
    long seen = 0;
    LineProgram row = checkpointBefore(address);
    for (; row != null; row = moves(row, address) ? row : null) {
      if (row.address == address && seen++ == view) {
        return row.line;
      }
    }
    return 0;
  }

  /** Goes to the next row, and says whether that is still at or below the address. */
  private static boolean moves(LineProgram row, long address) {
    return row.nextRow() && !row.isEnd && Long.compareUnsigned(row.address, address) <= 0;
  }

  /** The last one below the address in its sequence, or else the first. */
  private @Nullable LineProgram checkpointBefore(long address) {
    int slot = sequences.find(address);
    if (slot == RangeIndex.NONE || header == null) {
      return null;
    }
    int low = (int) (sequences.value(slot) >>> 32);
    for (int end = (int) sequences.value(slot); end - low > 1; ) {
      int middle = (low + end) >>> 1;
      if (Long.compareUnsigned(addresses[middle], address) < 0) {
        low = middle;
      } else {
        end = middle;
      }
    }
    return new LineProgram(header, addresses[low], states, low * LineProgram.STATE_SIZE);
  }
}
