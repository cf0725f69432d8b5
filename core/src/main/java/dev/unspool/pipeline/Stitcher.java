package dev.unspool.pipeline;

import com.carrotsearch.hppc.IntObjectHashMap;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.perfdata.Damage;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;

/**
 * Completes the call stacks that overran the processor's ring of branch records. If the oldest call
 * of a sample lay in the same slot of the ring at its thread's previous sample, it is taken to have
 * the callers that it had then, unless it is part of a recursion.
 */
final class Stitcher {
  /** A thread's last sample. */
  private static final class Calls {
    /** The addresses of the calls, the outermost first. The stitched ones precede the recorded. */
    final LongArrayList sites = new LongArrayList();

    /** Those of the recorded calls alone, the newest first. */
    final LongArrayList targets = new LongArrayList();

    long newestSlot;
  }

  private final IntObjectHashMap<Calls> threads = new IntObjectHashMap<>();
  private final int ringSize;
  private final int maxDepth;
  private boolean hasSlots;

  Stitcher(Header header, int maxDepth) {
    this.ringSize = ringSize(header);
    this.maxDepth = maxDepth;
  }

  /** Takes the entries of batches in order of time. */
  void accept(Sample entry) {
    if (!entry.isSample()) {
      if (entry.record.type() == RecordType.EXIT) {
        threads.remove(entry.task.tid());
      }
    } else if (entry.event.hasBranchCallStack() && entry.fields().branchSlot() >= 0) {
      hasSlots = true;
      if (ringSize > 0) {
        stitch(entry);
      }
    }
  }

  void report(Damage damage) {
    if (!hasSlots) {
      damage.warn("--stitch-lbr does nothing: no sample has an LBR call stack with its hw_idx");
    } else if (ringSize <= 0) {
      damage.warn("--stitch-lbr does nothing: the size of the processor's LBR is not recorded");
    }
  }

  private void stitch(Sample sample) {
    SampleRecord fields = sample.fields();
    Calls calls = threads.get(sample.task.tid());
    if (calls == null) {
      calls = new Calls();
      threads.put(sample.task.tid(), calls);
    }
    int inherited = callersOfOldest(fields, calls);
    calls.sites.resize(inherited);
    calls.targets.elementsCount = 0;
    for (int i = 0, count = fields.branchCount(); i < count; i++) {
      calls.sites.add(fields.branchFrom(count - 1 - i));
      calls.targets.add(fields.branchTo(i));
    }
    calls.newestSlot = fields.branchSlot();
    boolean endsInRecords =
        sample.depth > 0 && sample.frames().origin(sample.last()) == Origin.BRANCH_RECORD;
    if (inherited > 0 && endsInRecords && sample.end == End.CHAIN_END) {
      sample.moveToEnd();
      for (; inherited > 0 && sample.depth < maxDepth; sample.depth++) {
        long call = calls.sites.get(--inherited);
        sample.frames().add(sample.space.at(call), call, false, 0, Origin.JOINED);
      }
      sample.end = inherited > 0 ? End.MAX_STACK : End.CHAIN_END;
    }
  }

  /** How many of the previous sample's calls lie beyond this one's oldest; 0 if it lacks that. */
  private int callersOfOldest(SampleRecord fields, Calls previous) {
    int oldest = fields.branchCount() - 1;
    int then = Math.floorMod(previous.newestSlot - (fields.branchSlot() - oldest), ringSize);
    if (oldest < 0 || then >= previous.targets.size()) {
      return 0;
    }
    int callers = previous.sites.size() - 1 - then;
    boolean isSame =
        fields.branchFrom(oldest) != 0
            && fields.branchFrom(oldest) == previous.sites.get(callers)
            && fields.branchTo(oldest) == previous.targets.get(then);
    return isSame && !isRecursive(fields, previous) ? callers : 0;
  }

  /** A recursion looks the same in a slot whenever its depth has changed by the ring's size. */
  private static boolean isRecursive(SampleRecord fields, Calls previous) {
    int oldest = fields.branchCount() - 1;
    long call = fields.branchFrom(oldest);
    for (int i = 0; i < oldest; i++) {
      if (fields.branchFrom(i) == call) {
        return true;
      }
    }
    return previous.sites.indexOf(call) != previous.sites.lastIndexOf(call);
  }

  /** 0 if it is unknown. A hybrid processor states one for each kind of core, all alike. */
  private static int ringSize(Header header) {
    try {
      Cursor in = header.feature(Feature.CPU_PMU_CAPABILITIES);
      int size = in == null ? 0 : branchesAmong(in);
      in = header.feature(Feature.PMU_CAPABILITIES);
      for (long left = in == null ? 0 : in.u32(); in != null && left > 0 && size == 0; left--) {
        size = branchesAmong(in);
        var _ = Header.string(in); // the PMU's name
      }
      return size;
    } catch (Malformed | NumberFormatException damaged) {
      return 0;
    }
  }

  private static int branchesAmong(Cursor capabilities) {
    int branches = 0;
    for (long left = capabilities.u32(); left > 0; left--) {
      String name = Header.string(capabilities);
      String value = Header.string(capabilities);
      branches = name.equals("branches") ? Integer.parseInt(value.strip()) : branches;
    }
    return branches;
  }
}
