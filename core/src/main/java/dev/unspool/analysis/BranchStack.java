package dev.unspool.analysis;

import static dev.unspool.perfdata.SampleRecord.BRANCH_SIZE;

import dev.unspool.base.PairIndex;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.pipeline.Sample;
import dev.unspool.process.AddressSpace;
import dev.unspool.profile.FrameTable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Reads the branch stack of one sample after another, and numbers the distinct edges: pairs of
 * frames. The same few entries come up millions of times, so a direct-mapped cache leads from their
 * raw addresses straight to their numbers. The newest entry has the index 0.
 */
final class BranchStack {
  private static final int MAX_RECORD_SIZE = 1 << 16;
  private static final int WORDS = BRANCH_SIZE / Long.BYTES;
  private static final int SLOT_BITS = 14;

  /** An entry together with the source of the next, in one address space. */
  private static final class Slot {
    long from;
    long to;
    long nextFrom;
    @Nullable AddressSpace space;
    int branch;
    int range;
  }

  private final FrameTable frames;
  private final PairIndex edges = new PairIndex();
  private final @Nullable Slot[] slots = new Slot[1 << SLOT_BITS];
  private @Nullable AddressSpace kernel;

  // Two bulk copies cost less than reading the words one by one.
  private final ByteBuffer staged = ByteBuffer.allocateDirect(MAX_RECORD_SIZE);
  private final LongBuffer little = staged.order(ByteOrder.LITTLE_ENDIAN).asLongBuffer();
  private final LongBuffer big = staged.order(ByteOrder.BIG_ENDIAN).asLongBuffer();
  private final long[] words = new long[MAX_RECORD_SIZE / Long.BYTES];

  private final int[] branches = new int[MAX_RECORD_SIZE / BRANCH_SIZE];
  private final int[] ranges = new int[branches.length];
  private final int[] positions = new int[branches.length];
  private int mispredictedBit;

  BranchStack(FrameTable frames) {
    this.frames = frames;
  }

  /** Gives the number of entries, without those that were only speculated. */
  @SuppressWarnings("ReferenceEquality") // an address space is immutable
  int read(Sample sample) {
    if (sample.kernel != kernel) {
      kernel = sample.kernel;
      Arrays.fill(slots, null);
    }
    SampleRecord record = sample.fields();
    int count = record.branchCount() == 0 ? 0 : copy(record);
    long nextFrom = 0;
    for (int entry = 0; entry < count; entry++) {
      long from = source(entry);
      long to = target(entry);
      long hash = (from + (to << 20) + (nextFrom << 40)) * 0x9e3779b97f4a7c15L;
      int index = (int) (hash >>> (Long.SIZE - SLOT_BITS));
      Slot slot = slots[index];
      if (slot == null
          || slot.from != from
          || slot.to != to
          || slot.nextFrom != nextFrom
          || slot.space != sample.space()) {
        slot = fill(index, sample, entry, nextFrom);
      }
      branches[entry] = slot.branch;
      ranges[entry] = slot.range;
      nextFrom = from;
    }
    return count;
  }

  private int copy(SampleRecord record) {
    ByteOrder order = record.bytes().order();
    boolean isLittle = order == ByteOrder.LITTLE_ENDIAN;
    mispredictedBit = isLittle ? 0 : Long.SIZE - 1;
    int recorded = record.branchCount();
    staged.put(0, record.bytes(), record.branchesAt(), recorded * BRANCH_SIZE);
    (isLittle ? little : big).get(0, words, 0, recorded * WORDS);
    long speculation = BranchFlag.SPECULATION.placed(-1, order);
    long wrongPath = BranchFlag.SPECULATION.placed(BranchFlag.WRONG_PATH, order);
    int count = 0;
    for (int position = 0; position < recorded; position++) {
      if ((words[position * WORDS + 2] & speculation) != wrongPath) {
        if (count < position) {
          System.arraycopy(words, position * WORDS, words, count * WORDS, WORDS);
        }
        positions[count++] = position;
      }
    }
    return count;
  }

  private Slot fill(int index, Sample sample, int entry, long nextFrom) {
    Slot slot = slots[index];
    if (slot == null) {
      slot = new Slot();
      slots[index] = slot;
    }
    slot.from = source(entry);
    slot.to = target(entry);
    slot.nextFrom = nextFrom;
    slot.space = sample.space();
    int source = frames.intern(sample.mappingAt(slot.from), slot.from);
    int target = frames.intern(sample.mappingAt(slot.to), slot.to);
    slot.branch = edges.intern(source, target);
    slot.range = nextFrom == 0 ? -1 : edges.intern(target, from(branches[entry - 1]));
    return slot;
  }

  /** The edge from an entry's source to its target. */
  int branch(int entry) {
    return branches[entry];
  }

  /** The edge from an entry's target to the source of the next newer one; -1 if there is none. */
  int range(int entry) {
    return ranges[entry];
  }

  /** An entry's index in the record. */
  int position(int entry) {
    return positions[entry];
  }

  long source(int entry) {
    return words[entry * WORDS];
  }

  long target(int entry) {
    return words[entry * WORDS + 1];
  }

  /** The hardware leaves some so. */
  boolean isEmpty(int entry) {
    return (source(entry) | target(entry)) == 0;
  }

  /** 1 or 0. */
  long mispredictions(int entry) {
    return words[entry * WORDS + 2] >>> mispredictedBit & 1;
  }

  /** The frame at which an edge starts. */
  int from(int edge) {
    return edges.first(edge);
  }

  int to(int edge) {
    return (int) edges.second(edge);
  }
}
