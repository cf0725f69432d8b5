package dev.unspool.analysis;

import static dev.unspool.perfdata.SampleRecord.BRANCH_SIZE;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.BranchFlag;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.process.AddressSpace;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.FrameTable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.LongBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Adds the entries of branch stacks to {@link BranchCounts}. The same few entries come up millions
 * of times, so a direct-mapped cache leads from their raw addresses straight to their rows.
 */
public final class BranchCounter implements SampleSink {
  private static final long ANY_BRANCH = 1 << 3;
  private static final int MAX_RECORD_SIZE = 1 << 16;
  private static final int WORDS = BRANCH_SIZE / Long.BYTES;
  private static final int SLOT_BITS = 14;
  private static final int NO_ROW = -1;

  /** In the place of the next branch's address, where it is unknown. */
  private static final long NO_RANGE = 0;

  /** An entry together with the source of the next, in one event and address space. */
  private static final class Slot {
    long from;
    long to;
    long nextFrom;
    int event;
    @Nullable AddressSpace space;
    int branch;
    int range;
  }

  private final BranchCounts counts;
  private final FrameTable frames;
  private final @Nullable Slot[] slots = new Slot[1 << SLOT_BITS];
  private final int mispredictedBit;
  private final long speculationBits;
  private final long wrongPath;
  private @Nullable AddressSpace kernel;

  // Two bulk copies cost less than reading the words one by one.
  private final ByteBuffer staged;
  private final LongBuffer stagedWords;
  private final long[] words = new long[MAX_RECORD_SIZE / Long.BYTES];

  public BranchCounter(BranchCounts counts, ByteOrder order) {
    this.counts = counts;
    frames = counts.frames();
    mispredictedBit = order == ByteOrder.LITTLE_ENDIAN ? 0 : Long.SIZE - 1;
    speculationBits = BranchFlag.SPECULATION.placed(-1, order);
    wrongPath = BranchFlag.SPECULATION.placed(BranchFlag.WRONG_PATH, order);
    staged = ByteBuffer.allocateDirect(MAX_RECORD_SIZE).order(order);
    stagedWords = staged.asLongBuffer();
  }

  @Override
  public void sample(Sample sample) {
    if (sample.fields().branchCount() > 0 && !sample.event().hasBranchCallStack()) {
      count(sample);
    }
  }

  @SuppressWarnings("ReferenceEquality") // an address space is immutable
  private void count(Sample sample) {
    if (sample.kernel != kernel) {
      kernel = sample.kernel;
      Arrays.fill(slots, null);
    }
    SampleRecord record = sample.fields();
    int end = record.branchCount() * WORDS;
    staged.put(0, record.bytes(), record.branchesAt(), end * Long.BYTES);
    stagedWords.get(0, words, 0, end);
    // If some kinds of branch went unrecorded, the code between two entries need not have run.
    boolean isGapless =
        (sample.event().attr().get(Attr.Field.BRANCH_SAMPLE_TYPE) & ANY_BRANCH) != 0;
    int event = sample.event().index();
    long nextFrom = NO_RANGE;
    for (int at = 0; at < end; at += WORDS) {
      long from = words[at];
      long to = words[at + 1];
      if ((words[at + 2] & speculationBits) == wrongPath) {
        continue; // it never ran, so the range goes on to the entry before it
      } else if ((from | to) != 0) { // or the hardware left it empty
        long hash = (from + (to << 20) + (nextFrom << 40) + event) * 0x9e3779b97f4a7c15L;
        int index = (int) (hash >>> (Long.SIZE - SLOT_BITS));
        Slot slot = slots[index];
        if (slot == null
            || slot.from != from
            || slot.to != to
            || slot.nextFrom != nextFrom
            || slot.event != event
            || slot.space != sample.space()) {
          slot = fill(index, sample, from, to, nextFrom);
        }
        counts.countBranch(slot.branch, words[at + 2] >>> mispredictedBit & 1);
        if (slot.range != NO_ROW) {
          counts.countRange(slot.range);
        }
      }
      nextFrom = isGapless ? from : NO_RANGE;
    }
  }

  private Slot fill(int index, Sample sample, long from, long to, long nextFrom) {
    Slot slot = slots[index];
    if (slot == null) {
      slot = new Slot();
      slots[index] = slot;
    }
    slot.from = from;
    slot.to = to;
    slot.nextFrom = nextFrom;
    slot.event = sample.event().index();
    slot.space = sample.space();
    int target = frame(sample, to);
    slot.branch = counts.branchRow(slot.event, frame(sample, from), target);
    slot.range =
        nextFrom == NO_RANGE
            ? NO_ROW
            : counts.rangeRow(slot.event, target, frame(sample, nextFrom));
    return slot;
  }

  private int frame(Sample sample, long address) {
    return frames.intern(sample.mappingAt(address), address);
  }
}
