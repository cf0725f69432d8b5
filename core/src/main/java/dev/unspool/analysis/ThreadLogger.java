package dev.unspool.analysis;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.CommandLineRecord;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.perfdata.WaitFlags;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.process.Task;
import dev.unspool.profile.Selection;
import dev.unspool.profile.ThreadLog;
import dev.unspool.profile.ThreadState;
import dev.unspool.profile.TimeRanges;

/** Keeps a {@link ThreadLog}. It is a filter that refuses nothing, so as to see what others do. */
public final class ThreadLogger implements SampleFilter {
  private static final long SECOND = 1_000_000_000;

  private final Header header;
  private final ThreadLog log = new ThreadLog();

  public ThreadLogger(Header header, Selection selection) {
    this.header = header;
    TimeRanges ranges = SelectionFilter.rangesOf(selection, header);
    log.choose(
        selection::acceptsThread,
        ranges == null ? 0 : ranges.start(),
        ranges == null ? Long.MAX_VALUE : ranges.end());
  }

  public ThreadLog log() {
    return log;
  }

  @Override
  public boolean accepts(Sample sample) {
    Task task = sample.task();
    if (sample.state() != ThreadState.RUNNING) {
      noteWait(sample);
    } else if (sample.wakes() != 0) {
      log.woken(sample.wakes(), sample.time());
    } else if (sample.isPlaceholder()) {
      log.ranUnsampled(task, sample.time(), sample.event().isTime() ? sample.period() : 0);
    } else {
      log.ran(task, sample.time(), nanosOf(sample));
    }
    return true;
  }

  private void noteWait(Sample wait) {
    long woken = Math.min(wait.wokenAt(), wait.time());
    log.waited(wait.task(), wait.start(), woken, wait.state());
    log.waited(wait.task(), woken, wait.time(), ThreadState.RUNNABLE);
    if ((wait.record().misc() & WaitFlags.POLLED) != 0) {
      log.missWaits();
    }
  }

  /** The time on a CPU that it stands for. */
  private static long nanosOf(Sample sample) {
    Event event = sample.event();
    if (event.isTime()) {
      return sample.period();
    }
    Attr attr = event.attr();
    boolean isTimed = attr.has(Attr.Field.FREQ) && attr.get(Attr.Field.TYPE) != Event.SOFTWARE;
    return isTimed
        ? SECOND / Math.max(1, attr.get(Attr.Field.SAMPLE_PERIOD))
        : ThreadLog.USUAL_TICK;
  }

  @Override
  public void other(RawRecord record, Task task) {
    long time = header.events().timeOf(record);
    switch (record.type()) {
      case RecordType.FORK -> log.forked(task, TaskRecord.of(record).parentTid(), time);
      case RecordType.EXIT -> log.exited(task, time);
      case RecordType.COMM -> {
        if (CommRecord.of(record).isExec()) {
          log.executed(task, time);
        } else {
          log.named(task, time);
        }
      }
      case RecordType.SWITCH, RecordType.SWITCH_CPU_WIDE -> {
        if (time > 0 && task.tid() > 0) {
          log.switched(task, time, stateAfter(record));
        }
      }
      case RecordType.EVENT_UPDATE -> {
        if (CommandLineRecord.is(record)) {
          CommandLineRecord command = CommandLineRecord.of(record);
          log.commandLine(command.pid(), command.execTime(), String.join(" ", command.words()));
        }
      }
      default -> {}
    }
  }

  private static ThreadState stateAfter(RawRecord contextSwitch) {
    if ((contextSwitch.misc() & RawRecord.SWITCH_OUT) == 0) {
      return ThreadState.RUNNING;
    }
    boolean isPreempted = (contextSwitch.misc() & RawRecord.SWITCH_PREEMPTED) != 0;
    return isPreempted ? ThreadState.RUNNABLE : ThreadState.BLOCKED;
  }
}
