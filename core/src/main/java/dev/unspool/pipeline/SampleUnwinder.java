package dev.unspool.pipeline;

import dev.unspool.isa.Architecture;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.unwind.End;
import dev.unspool.unwind.Frames;
import dev.unspool.unwind.Snapshot;
import dev.unspool.unwind.Tables;
import dev.unspool.unwind.Unwinder;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Shows samples to the unwinder, which knows nothing of records. It serves one thread. */
final class SampleUnwinder {
  private final Unwinder unwinder;
  private final Snapshot snapshot = new Snapshot();
  private final @Nullable Architecture kernel;

  /** {@code kernel} is null for an architecture that cannot be unwound. */
  SampleUnwinder(Tables tables, @Nullable Architecture kernel) {
    this.unwinder = new Unwinder(tables);
    this.kernel = kernel;
  }

  /** Appends the user frames to the sample's own. */
  End unwind(Sample sample, int room) {
    return load(sample)
        ? unwinder.unwind(sample.space, snapshot, room, sample.frames())
        : End.NO_REGISTERS;
  }

  /** Unwinds from another copy of the sample's stack, which its registers follow in the buffer. */
  End unwind(Sample sample, ByteBuffer copy, int stackSize, Frames out) {
    return load(sample, copy, stackSize, 0, stackSize)
        ? unwinder.unwind(sample.space, snapshot, StackOptions.UNLIMITED, out)
        : End.NO_REGISTERS;
  }

  void explain(Sample sample, Consumer<String> story) {
    if (load(sample)) {
      var _ = unwinder.unwind(sample.space, snapshot, StackOptions.UNLIMITED, new Frames(), story);
    } else {
      story.accept("There is no unwinder for its architecture.");
    }
  }

  /** See {@link Unwinder#callerMissingFromChain}. */
  long callerMissingFromChain(Sample sample, long pc) {
    return load(sample) ? unwinder.callerMissingFromChain(sample.space, snapshot, pc) : 0;
  }

  /** See {@link Unwinder#canCall}. */
  boolean canCall(Sample sample, Frames frames, int caller) {
    return unwinder.canCall(sample.space, snapshot, frames, caller);
  }

  private boolean load(Sample sample) {
    SampleRecord fields = sample.fields();
    return load(sample, fields.bytes(), fields.registersAt(), fields.stackAt(), fields.stackSize());
  }

  private boolean load(Sample sample, ByteBuffer bytes, int registersAt, int stackAt, int size) {
    if (kernel == null) {
      return false;
    }
    long mask = sample.event.userRegisters();
    snapshot.setRegisters(kernel, sample.fields().is64Bit(), bytes, mask, registersAt);
    snapshot.setStack(stackAt, size);
    return true;
  }
}
