package dev.unspool.fdo.bolt;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * BOLT's address translation (BAT): where the blocks and branches of each rewritten function lay in
 * the original one. The note has no version, so its layout is the one that fills it exactly.
 */
final class AddressTranslation {
  /** A function of the new program, or a cold part of one. Offsets count from the start. */
  static final class Fragment {
    /** The new address of the function's entry. */
    long function;

    // From new offsets to original ones.
    private final NavigableMap<Long, Long> places = new TreeMap<>();
    private final NavigableMap<Long, Long> blocks = new TreeMap<>();

    private Fragment(long function) {
      this.function = function;
    }

    /** Blocks that have become empty share an offset with the one that follows them. */
    private void add(long offset, long original, boolean isBranch) {
      places.put(offset, original);
      if (!isBranch) {
        blocks.put(offset, original);
      }
    }

    /** BOLT adds and removes branches, so one that is not listed stands at its block's start. */
    long source(long offset) {
      Map.Entry<Long, Long> place = places.floorEntry(offset);
      return place == null ? offset : place.getValue();
    }

    long target(long offset) {
      Map.Entry<Long, Long> place = places.floorEntry(offset);
      return place == null ? offset : place.getValue() + offset - place.getKey();
    }

    boolean startsBlock(long offset) {
      return blocks.containsKey(offset);
    }
  }

  private static final int NOTE_TYPE = 1;
  private static final long BRANCH_BIT = 1L << 31;
  private static final int HASH_SIZE = 8;

  private final LongObjectHashMap<Fragment> fragments = new LongObjectHashMap<>();
  private long address;

  /** Throws {@link Malformed} if no known layout fits. */
  static AddressTranslation of(ByteBuffer note) {
    Cursor in = new Cursor(note);
    long nameSize = in.u32();
    long size = in.u32();
    if (in.u32() != NOTE_TYPE) {
      throw new Malformed("it is another note");
    }
    ByteBuffer content = in.skip((nameSize + 3) & -4).slice(size);
    try {
      return new AddressTranslation().readFixed(new Cursor(content));
    } catch (Malformed newer) {
      return new AddressTranslation().readDeltas(new Cursor(content));
    }
  }

  /** Null for a function that BOLT has left as it was. */
  @Nullable Fragment at(long start) {
    return fragments.get(start);
  }

  /** Until BOLT 17. */
  private AddressTranslation readFixed(Cursor in) {
    for (long left = in.u32(); left > 0; left--) {
      long start = in.u64();
      Fragment fragment = new Fragment(start);
      fragments.put(start, fragment);
      for (long entries = in.u32(); entries > 0; entries--) {
        long offset = in.u32();
        long original = in.u32();
        fragment.add(offset, original & ~BRANCH_BIT, (original & BRANCH_BIT) != 0);
      }
    }
    for (long left = in.u32(); left > 0; left--) {
      Fragment cold = fragments.get(in.u64());
      if (cold == null) {
        throw new Malformed("a cold part has no table");
      }
      cold.function = in.u64();
    }
    return whole(in);
  }

  /** From BOLT 19: the functions, and then the cold parts. Each address counts from the last. */
  private AddressTranslation readDeltas(Cursor in) {
    LongArrayList functions = new LongArrayList();
    for (long left = in.uleb(); left > 0; left--) {
      address += in.uleb();
      functions.add(address);
      in.skip(HASH_SIZE).uleb(); // and the number of blocks
      long otherEntryPoints = in.uleb();
      readEntries(in, address, 0);
      for (; otherEntryPoints > 0; otherEntryPoints--) {
        in.uleb();
      }
    }
    for (long left = in.uleb(), index = 0; left > 0; left--) {
      address += in.uleb();
      index += in.uleb();
      if (index < 0 || index >= functions.size()) {
        throw new Malformed("a cold part has no function");
      }
      readEntries(in, functions.get((int) index), in.uleb());
    }
    return whole(in);
  }

  /** The first entries, whose offsets have all moved by {@code skew}, give only the new one. */
  private void readEntries(Cursor in, long function, long skew) {
    long start = address;
    Fragment fragment = new Fragment(function);
    fragments.put(start, fragment);
    long count = in.uleb();
    long unmoved = in.uleb();
    byte[] areBranches = in.copy(Math.ceilDiv(unmoved, Byte.SIZE));
    long original = 0; // above a bit that marks a branch
    for (long i = 0; i < count; i++) {
      address += in.uleb();
      original =
          i < unmoved
              ? (address - start + skew) << 1 | (areBranches[(int) (i / 8)] >> (i % 8) & 1)
              : original + in.sleb();
      boolean isBranch = (original & 1) != 0;
      if (!isBranch) {
        in.skip(HASH_SIZE).uleb(); // and the block's number
      }
      fragment.add(address - start, original >>> 1, isBranch);
    }
  }

  private AddressTranslation whole(Cursor in) {
    if (in.hasRemaining()) {
      throw new Malformed("its layout is unknown");
    }
    return this;
  }
}
