package dev.unspool.pipeline;

import dev.unspool.perfdata.SampleRecord;
import dev.unspool.unwind.End;
import dev.unspool.unwind.Frames;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** Unwinds a sample again, with its dump continued by what the running thread has there now. */
final class LiveStack {
  private static final int FIRST_READ = 1 << 17;

  /** Twice the usual limit of a stack. */
  private static final int MAX_READ = 1 << 24;

  /** The return addresses of so many outer frames of the dump must still be in their places. */
  private static final int ANCHORS = 8;

  /** Leaves out the signature that aarch64 may put on a saved return address. */
  private static final long ADDRESS_BITS = (1L << 48) - 1;

  private final SampleUnwinder unwinder;
  private final Frames frames = new Frames();
  private ByteBuffer buffer = ByteBuffer.allocateDirect(0);

  LiveStack(SampleUnwinder unwinder) {
    this.unwinder = unwinder;
  }

  /** The user frames from the sampled one to the root, if the thread still bears them out. */
  @Nullable Frames complete(Sample sample) {
    try (FileChannel memory = FileChannel.open(Path.of("/proc/" + sample.task.tid() + "/mem"))) {
      for (int size = FIRST_READ; size <= MAX_READ; size *= 2) {
        int filled = read(memory, sample, size);
        if (filled <= sample.fields().stackSize() || !agrees(sample)) {
          return null;
        }
        End end = unwind(sample, filled);
        if (end != End.DUMP_EXHAUSTED || filled < size) {
          return end == End.ROOT && isConnected(sample) ? frames : null;
        }
      }
    } catch (IOException _) {
      // The thread has ended, or we may not look at it.
    }
    return null;
  }

  /** Puts the live stack at the start of the buffer, and leaves room for the registers after it. */
  private int read(FileChannel memory, Sample sample, int size) throws IOException {
    if (buffer.capacity() < size + 8 * Long.SIZE) {
      buffer =
          ByteBuffer.allocateDirect(size + 8 * Long.SIZE).order(sample.fields().bytes().order());
    }
    long bottom = sample.frames().stackPointer(sample.firstUser);
    int filled = bottom <= 0 ? 0 : memory.read(buffer.clear().limit(size), bottom);
    buffer.clear();
    return filled;
  }

  private boolean agrees(Sample sample) {
    Frames sampled = sample.frames();
    SampleRecord fields = sample.fields();
    long bottom = sampled.stackPointer(sample.firstUser);
    int word = fields.is64Bit() ? 8 : 4;
    int last = sample.last();
    for (int frame = Math.max(sample.firstUser + 1, last + 1 - ANCHORS); frame <= last; frame++) {
      long from = Math.max(0, sampled.stackPointer(frame - 1) - bottom);
      long to = Math.min(fields.stackSize(), sampled.stackPointer(frame) - bottom);
      for (long at = to - word; at >= from; at -= word) {
        if (address(fields.bytes(), fields.stackAt() + (int) at, word) == sampled.address(frame)) {
          if (address(buffer, (int) at, word) != sampled.address(frame)) {
            return false;
          }
          break;
        }
      }
    }
    return true;
  }

  private static long address(ByteBuffer bytes, int at, int word) {
    return word == 8 ? bytes.getLong(at) & ADDRESS_BITS : Integer.toUnsignedLong(bytes.getInt(at));
  }

  private End unwind(Sample sample, int filled) {
    SampleRecord fields = sample.fields();
    int registers = 8 * Long.bitCount(sample.event.userRegisters());
    buffer.put(0, fields.bytes(), fields.stackAt(), fields.stackSize());
    buffer.put(filled, fields.bytes(), fields.registersAt(), registers);
    frames.truncate(0);
    return unwinder.unwind(sample, buffer, filled, frames);
  }

  /** If the thread has returned and called something else, its stack has a false link. */
  private boolean isConnected(Sample sample) {
    for (int caller = sample.last() + 1 - sample.firstUser; caller < frames.size(); caller++) {
      if (!unwinder.canCall(sample, frames, caller)) {
        return false;
      }
    }
    return true;
  }
}
