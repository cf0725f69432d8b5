package dev.unspool;

import dev.unspool.perfdata.BranchFlag;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.process.Task;
import dev.unspool.profile.FrameTable;
import dev.unspool.stack.SampledStack;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** One sample of a {@link Recording}. It holds no part of the file, and may be kept. */
public final class Sample {
  private final Event event;
  private final Task task;
  private final long time;
  private final long startTime;
  private final int cpu;
  private final long weight;
  private final End end;
  private final List<Frame> frames = new ArrayList<>();
  private final List<Branch> branches = new ArrayList<>();

  Sample(dev.unspool.pipeline.Sample inner, Event event, FrameTable table, FrameCache cache) {
    SampleRecord fields = inner.fields();
    this.event = event;
    task = inner.task();
    time = inner.event().has(SampleType.TIME) ? fields.time() : -1;
    startTime = time == -1 ? -1 : inner.start();
    cpu = fields.cpu();
    weight = inner.period();
    end = End.of(inner.end());
    SampledStack stack = inner.stack();
    for (int frame = Math.min(0, stack.last()); frame <= stack.last(); frame++) {
      frames.addAll(cache.of(table.intern(stack, frame)));
    }
    for (int i = 0; i < fields.branchCount(); i++) {
      if (fields.isOnWrongPath(i)) {
        continue;
      }
      long from = fields.branchFrom(i);
      long to = fields.branchTo(i);
      branches.add(
          new Branch(
              cache.of(table.intern(inner.mappingAt(from), from)).getLast(),
              cache.of(table.intern(inner.mappingAt(to), to)).getLast(),
              fields.branchFlag(i, BranchFlag.MISPREDICTED) != 0,
              fields.branchFlag(i, BranchFlag.CYCLES)));
    }
  }

  /** Returns what was sampled. */
  public Event event() {
    return event;
  }

  /** Returns how much of its event it stands for, in the event's unit: perf's period. */
  public long weight() {
    return weight;
  }

  /** Returns its time in nanoseconds of the recording's clock, or -1 if none was recorded. */
  public long time() {
    return time;
  }

  /**
   * Returns when it began. For most samples that is their {@link #time}. A wait, and time that was
   * not sampled, last from here to there, and their weight is spread evenly between the two.
   */
  public long startTime() {
    return startTime;
  }

  /** Returns the id of its process, or -1 if none was recorded. */
  public int pid() {
    return task.pid();
  }

  /** Returns the id of its thread, or -1 if none was recorded. */
  public int tid() {
    return task.tid();
  }

  /** Returns the name that its thread had at the time. */
  public String comm() {
    return task.comm();
  }

  /** Returns its CPU, or -1 if none was recorded. */
  public int cpu() {
    return cpu;
  }

  /**
   * Returns its stack, the innermost frame first. Without a stack, those are the frames of the
   * sampled instruction, so the list is never empty.
   */
  public List<Frame> frames() {
    return Collections.unmodifiableList(frames);
  }

  /** Returns why its stack ends where it does. */
  public End end() {
    return end;
  }

  /** Returns its branch stack, the newest entry first; empty if none was recorded. */
  public List<Branch> branches() {
    return Collections.unmodifiableList(branches);
  }

  @Override
  public String toString() {
    return comm() + " " + tid() + " " + event + " " + frames;
  }
}
