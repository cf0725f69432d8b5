package dev.unspool.record.language;

import dev.unspool.isa.Architecture;
import dev.unspool.isa.Architectures;
import dev.unspool.perfdata.SyntheticSample;
import dev.unspool.record.capture.Capture;
import dev.unspool.record.stop.StackSampler;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.SampledWords;
import dev.unspool.unwind.Snapshot;
import dev.unspool.unwind.UnwindCursor;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * A process that has runtimes. It lets them choose its source of samples, and asks them at stops.
 */
final class RuntimeProcess implements LiveProcess.Stops, StackSampler.Hook {
  private enum Sampled {
    AS_USUAL,
    BY_STOPS,
    AS_USUAL_FOR_GOOD
  }

  private static final Architecture HOST = (Architecture) Architectures.host();

  private final int pid;
  private final Capture capture;
  private final Set<Long> files = new HashSet<>();
  private volatile List<LanguageRuntime> runtimes = List.of();
  private volatile Sampled sampled;

  /** When it was looked up in /proc; 0 if the records have told of it. */
  long foundAt;

  /** {@code hasDumps} if its stacks are unwound, without which a stop would add nothing. */
  RuntimeProcess(int pid, Capture capture, boolean hasDumps) {
    this.pid = pid;
    this.capture = capture;
    sampled = hasDumps ? Sampled.AS_USUAL : Sampled.AS_USUAL_FOR_GOOD;
  }

  List<LanguageRuntime> runtimes() {
    return runtimes;
  }

  /** False if a file has been noted at that place before. */
  boolean note(LoadedFile file) {
    return files.add(file.text().start());
  }

  /** The workers may still hold the old list. */
  void add(LanguageRuntime runtime) {
    List<LanguageRuntime> all = new ArrayList<>(runtimes);
    all.add(runtime);
    runtimes = all;
    if (!capture.hasEvents()) {
      request();
    }
  }

  @Override
  public void request() {
    if (sampled == Sampled.AS_USUAL) {
      change(Sampled.BY_STOPS);
    }
  }

  @Override
  public void release() {
    if (sampled != Sampled.AS_USUAL_FOR_GOOD) {
      change(Sampled.AS_USUAL_FOR_GOOD);
    }
  }

  private synchronized void change(Sampled wanted) {
    if (wanted == Sampled.AS_USUAL_FOR_GOOD) {
      capture.giveBack(pid);
      sampled = wanted;
    } else if (sampled == Sampled.AS_USUAL) {
      sampled = capture.takeOver(pid, this) ? wanted : Sampled.AS_USUAL_FOR_GOOD;
    }
  }

  @Override
  public void atStop(SyntheticSample sample) {
    ByteBuffer dump = sample.dump();
    long mask = sample.event().userRegisters();
    int stackAt = Long.BYTES * Long.bitCount(mask);
    if (sample.event().hasDumps() && dump.limit() > stackAt) {
      Snapshot snapshot = new Snapshot();
      snapshot.setRegisters(HOST, true, dump, mask, 0);
      snapshot.setStack(stackAt, dump.limit() - stackAt);
      sample.withChain(SampledWords.take(runtimes, sample.tid(), UnwindCursor.at(snapshot)));
    }
  }

  void close() {
    release();
    runtimes.forEach(LanguageRuntime::close);
  }
}
