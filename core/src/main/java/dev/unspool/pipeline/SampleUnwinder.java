package dev.unspool.pipeline;

import dev.unspool.isa.Architecture;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.pipeline.join.StackReading;
import dev.unspool.runtime.MixedWalk;
import dev.unspool.stack.End;
import dev.unspool.unwind.Frames;
import dev.unspool.unwind.Snapshot;
import dev.unspool.unwind.Tables;
import dev.unspool.unwind.Unwinder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows samples to the unwinder, which knows nothing of records. It serves one thread. */
final class SampleUnwinder {
  private final Unwinder unwinder;
  private final Snapshot snapshot = new Snapshot();
  private final Frames scratch = new Frames();
  private final @Nullable Architecture kernel;
  private @Nullable MixedWalk mixed;

  /** {@code kernel} is null for an architecture that cannot be unwound. */
  SampleUnwinder(Tables tables, @Nullable Architecture kernel) {
    this.unwinder = new Unwinder(tables);
    this.kernel = kernel;
  }

  /** Appends the user frames to the sample's own. */
  End unwind(Sample sample, int room) {
    return load(sample) ? walk(sample, room, sample.frames()) : End.NO_REGISTERS;
  }

  private End walk(Sample sample, int room, Frames out) {
    if (sample.runtimes == null) {
      return unwinder.unwind(sample.space, snapshot, room, out);
    }
    mixed = mixed != null ? mixed : new MixedWalk(unwinder);
    mixed.use(sample.runtimes, sample.space, sample.fields().time());
    SampleRecord fields = sample.fields();
    int hidden = fields.chainAt() + Long.BYTES * (fields.chainLength() + 1); // after the marker
    mixed
        .sampledWords()
        .set(fields.bytes(), hidden, Math.max(0, fields.afterChain() - hidden) / Long.BYTES);
    return mixed.unwind(snapshot, room, out);
  }

  /**
   * Unwinds again, with the dump continued by a reading of the live stack. If the thread has
   * returned meanwhile and called something else, that has a call which does not fit.
   *
   * @param sampled how many frames the dump alone gives
   */
  End unwind(Sample sample, int sampled, StackReading reading, Frames out) {
    if (!load(sample)) {
      return End.NO_REGISTERS;
    }
    snapshot.continueWith(reading.address(), reading.bytes());
    End end = walk(sample, StackOptions.UNLIMITED, out);
    return end != End.ROOT || unwinder.callsFit(sample.space, snapshot, out, sampled)
        ? end
        : End.BAD_TABLE;
  }

  /** For a stack that outran its dump: the address at which it would go on. */
  long lacking(Sample sample) {
    scratch.truncate(0);
    if (load(sample)) {
      var _ = walk(sample, StackOptions.UNLIMITED, scratch);
    }
    return snapshot.lacking();
  }

  /** See {@link Unwinder#functionOf}. */
  long functionOf(Sample sample, long pc) {
    return load(sample) ? unwinder.functionOf(sample.space, snapshot, pc) : pc;
  }

  void explain(Sample sample, Consumer<String> trace) {
    if (load(sample)) {
      var _ = unwinder.unwind(sample.space, snapshot, StackOptions.UNLIMITED, new Frames(), trace);
    } else {
      trace.accept("There is no unwinder for its architecture.");
    }
  }

  /** See {@link Unwinder#callerMissingFromChain}. */
  long callerMissingFromChain(Sample sample, long pc) {
    return load(sample) ? unwinder.callerMissingFromChain(sample.space, snapshot, pc) : 0;
  }

  private boolean load(Sample sample) {
    if (kernel == null) {
      return false;
    }
    SampleRecord fields = sample.fields();
    long mask = sample.event.userRegisters();
    snapshot.setRegisters(kernel, fields.is64Bit(), fields.bytes(), mask, fields.registersAt());
    snapshot.setStack(fields.stackAt(), fields.stackSize());
    snapshot.setProcess(sample.task.pid());
    if (sample.event.isPrecise() && !sample.record.isInKernel()) {
      snapshot.setPrecise();
    }
    return true;
  }
}
