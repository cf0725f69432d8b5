package dev.unspool.pipeline;

import dev.unspool.base.Malformed;
import dev.unspool.elf.Binary;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.SampleHead;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.pipeline.join.CutStack;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.process.Task;
import dev.unspool.profile.ThreadState;
import dev.unspool.profile.Timeline;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;
import dev.unspool.unwind.Frames;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A sample with its thread and stack. It is used over again: a sink copies what it keeps. */
@SuppressWarnings("NullAway.Init") // the pipeline fills a sample before anyone sees it
public final class Sample {
  /** Later than any time. */
  public static final long NOT_WOKEN = Long.MAX_VALUE;

  /** No {@link #index} is as high as this. */
  public static final int PER_BATCH = 256;

  private final SampleRecord fields = new SampleRecord();
  private final int index;
  private final Frames frames;
  private final SampledStack stack = new Window();

  RawRecord record;
  private SampleHead head;
  private boolean isSample;
  private boolean isParsed;
  private boolean hidesUserChain;
  private @Nullable Malformed fault;
  private long period;
  Event event;
  long start;
  long time;
  ThreadState state;
  long wokenAt;
  int wakes;
  int parallelism;
  Task task;
  AddressSpace space;
  public AddressSpace kernel;

  /** Those of its process, while that is being recorded and has any. */
  @Nullable List<LanguageRuntime> runtimes;

  // Places in the columns: the sampled instruction, the innermost frame and the user's innermost.
  int leaf;
  int first;
  int firstUser;
  int depth;
  End end;
  boolean unwound;
  boolean sharesRecord;
  boolean isPrepared;
  int previous;
  int sharedDepth;

  /** While the joiner holds a stack that outran its dump. */
  @Nullable CutStack cut;

  Sample(Frames frames, int index) {
    this.frames = frames;
    this.index = index;
  }

  /** Becomes an entry that only takes another record past the workers. */
  void carry(RawRecord other) {
    record = other;
    isSample = false;
    fault = null;
  }

  /** Becomes the sample in a record. The rest of its fields are parsed when they are first used. */
  void reset(RawRecord of, SampleHead start, boolean withoutUserChain) {
    hidesUserChain = withoutUserChain;
    record = of;
    head = start;
    event = start.event();
    period = start.period();
    isSample = true;
    isParsed = false;
    fault = null;
    sharesRecord = false;
  }

  /** Becomes the sample of one of the counters that its record has read. */
  void narrowTo(Event member, long change) {
    event = member;
    period = change;
  }

  /** False if its fields do not fit its record. It is then no sample, and has a {@link #fault}. */
  boolean parses() {
    try {
      var _ = fields();
    } catch (Malformed problem) {
      fault = problem;
      isSample = false;
    }
    return isSample;
  }

  @Nullable Malformed fault() {
    return fault;
  }

  /** Its place in its batch. */
  public int index() {
    return index;
  }

  /**
   * How many of its outermost frames are those of the {@link #previous} sample. Successive samples
   * of a thread share most of theirs. This holds only while it {@link #isPrepared}.
   */
  public int sharedDepth() {
    return sharedDepth;
  }

  /** The index of an earlier sample that was prepared with it, if they share any frames. */
  public int previous() {
    return previous;
  }

  /** Whether {@link SampleSink#prepare} has seen it just as it is now. */
  public boolean isPrepared() {
    return isPrepared;
  }

  public RawRecord record() {
    return record;
  }

  /** A filter should use these, so that the rest are parsed by a worker. */
  public SampleHead head() {
    return head;
  }

  public SampleRecord fields() {
    if (!isParsed) {
      fields.parse(record, head.event());
      if (hidesUserChain) {
        fields.hideUserChain();
      }
      isParsed = true;
    }
    return fields;
  }

  public Event event() {
    return event;
  }

  /** Its weight. For a counter that was read with it, the change since the last reading. */
  public long period() {
    return period;
  }

  /** In nanoseconds. If it {@link #lasts}, this is its end. */
  public long time() {
    return time;
  }

  /** The same as its time, unless it {@link #lasts}. */
  public long start() {
    return start;
  }

  /** Whether its period is spread over a stretch of time: a wait, or time that was not sampled. */
  public boolean lasts() {
    return start < time;
  }

  /**
   * Shows a sink this sample once for each part of it, with the times and the period of that part.
   *
   * @param nextCut takes the start of a part to a later time, at which it ends
   */
  public void split(LongUnaryOperator nextCut, SampleSink sink) {
    long wholeStart = start;
    long wholeEnd = time;
    long whole = period();
    long passed = 0;
    do {
      time = Math.min(wholeEnd, nextCut.applyAsLong(start));
      period = Timeline.partBefore(time, wholeStart, wholeEnd, whole) - passed;
      passed += period;
      sink.sample(this);
      start = time;
    } while (start < wholeEnd);
    start = wholeStart;
    period = whole;
  }

  /** That of its thread at its start: running, unless it is a wait. */
  public ThreadState state() {
    return start >= wokenAt ? ThreadState.RUNNABLE : state;
  }

  /** When a wait's thread was woken, or {@link #NOT_WOKEN} if the recording does not tell. */
  public long wokenAt() {
    return wokenAt;
  }

  /** The id of the thread that it wakes, or 0 unless it is a sample of a wake-up. */
  public int wakes() {
    return wakes;
  }

  /** How many threads were running, and at least 1. It takes records of context switches. */
  public int parallelism() {
    return parallelism;
  }

  public Task task() {
    return task;
  }

  public SampledStack stack() {
    return stack;
  }

  /** The columns that hold its frames, beside those of other samples. */
  Frames frames() {
    return frames;
  }

  /** Copies its stack to the end of the columns, where callers can be added to it. */
  void moveToEnd() {
    isPrepared = false;
    int copy = frames.size();
    frames.addCopy(first, depth);
    firstUser += copy - first;
    first = copy;
  }

  /** With sample-read: whether the sample before it came from the same record. */
  public boolean sharesRecord() {
    return sharesRecord;
  }

  /** The outermost frame of its stack. */
  int last() {
    return first + depth - 1;
  }

  boolean isSample() {
    return isSample;
  }

  public End end() {
    return end;
  }

  /** Whether unspool found its user frames, now or while recording. */
  public boolean isUnwound() {
    return unwound;
  }

  /** Whether it only carries time that was {@link Binary#NOT_SAMPLED not sampled}. */
  public boolean isPlaceholder() {
    if (head.ip() != Binary.NOT_SAMPLED_AT) {
      return false;
    }
    Mapping mapping = space.at(head.ip());
    return mapping != null && mapping.binary().isNotSampled();
  }

  /** Whether it is being recorded from a process whose runtime may add to its stack. */
  public boolean hasRuntime() {
    return runtimes != null;
  }

  /** What its process had mapped. */
  public AddressSpace space() {
    return space;
  }

  /** What was mapped at an address of either side, such as a branch's, when it was taken. */
  public @Nullable Mapping mappingAt(long address) {
    Mapping mapping = space.at(address);
    return mapping != null || address >= 0 ? mapping : kernel.at(address);
  }

  /** Its own part of the columns. */
  private final class Window implements SampledStack {
    @Override
    public int depth() {
      return depth;
    }

    @Override
    public int firstUser() {
      return firstUser - first;
    }

    @Override
    public long address(int frame) {
      return frames.address(place(frame));
    }

    @Override
    public long relative(int frame) {
      return frames.relative(place(frame));
    }

    @Override
    public int binary(int frame) {
      return frames.binary(place(frame));
    }

    @Override
    public int nextBinary(int frame) {
      return frames.endOfBinary(binary(frame), first + frame + 1, first + depth) - first;
    }

    @Override
    public boolean isReturn(int frame) {
      return frames.isReturn(place(frame));
    }

    @Override
    public Origin origin(int frame) {
      return frames.origin(place(frame));
    }

    private int place(int frame) {
      return frame == LEAF ? leaf : first + frame;
    }
  }
}
