package dev.unspool.runtime;

import dev.unspool.elf.Binary;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.Frames;
import dev.unspool.unwind.Snapshot;
import dev.unspool.unwind.UnwindCursor;
import dev.unspool.unwind.Unwinder;
import java.util.List;
import java.util.function.IntToLongFunction;

/**
 * Walks the stack of a process that has runtimes. The unwinder takes the native frames, and each
 * runtime those that it owns, by turns. It serves one thread, and is used over again.
 */
@SuppressWarnings("NullAway.Init") // a walk sets them before a runtime can ask
public final class MixedWalk {
  /** A stack that the process has garbled could be passed back and forth for ever. */
  private static final int MAX_TURNS = 10_000;

  private final Unwinder unwinder;
  private final UnwindCursor cursor = new UnwindCursor(this::isOwned);
  private final SampledWords sampledWords = new SampledWords();
  private final SampledWords part = new SampledWords();
  private List<LanguageRuntime> runtimes;
  private LanguageRuntime owner;
  private AddressSpace space;
  private Frames frames;
  private long time;
  private int first;
  private int limit;
  private boolean hasGaps;

  public MixedWalk(Unwinder unwinder) {
    this.unwinder = unwinder;
  }

  /** Says which sample the next walk is of. */
  public void use(List<LanguageRuntime> ofProcess, AddressSpace mapped, long sampledAt) {
    runtimes = ofProcess;
    space = mapped;
    time = sampledAt;
  }

  /** As {@link Unwinder#unwind}. */
  public End unwind(Snapshot snapshot, int maxFrames, Frames out) {
    frames = out;
    first = out.size();
    limit = first + maxFrames;
    hasGaps = false;
    cursor.start(snapshot);
    End end = null;
    for (int turns = 0; end == null; turns++) {
      end = unwinder.unwind(space, cursor, limit - out.size(), out);
      end = end != null ? end : turns < MAX_TURNS ? owner.walk(this) : End.BAD_TABLE;
    }
    for (int i = 0; i < runtimes.size(); i++) {
      end = runtimes.get(i).complete(this, end);
    }
    if (out.size() > limit) {
      out.truncate(limit);
      end = end.isCut() ? end : End.MAX_STACK;
    }
    return hasGaps && !end.isCut() ? End.FRAMES_MISSING : end;
  }

  private boolean isOwned(Mapping mapping, long pc, long sp, boolean isReturn) {
    for (int i = 0; i < runtimes.size(); i++) {
      if (runtimes.get(i).owns(this, mapping, pc, sp, isReturn)) {
        owner = runtimes.get(i);
        return true;
      }
    }
    return false;
  }

  public UnwindCursor cursor() {
    return cursor;
  }

  public SampledWords sampledWords() {
    return sampledWords;
  }

  /** What a runtime has read {@link LanguageRuntime#atStop at the stop}; else empty. */
  public SampledWords wordsOf(LanguageRuntime runtime) {
    part.setToPart(sampledWords, runtimes.indexOf(runtime));
    return part;
  }

  /** The kernel's chain of frame pointers; empty at a stop. */
  public SampledWords chain() {
    part.setToPart(sampledWords, runtimes.size());
    return sampledWords.isOfStop() ? part : sampledWords;
  }

  /** The number of frames so far. */
  public int depth() {
    return frames.size() - first;
  }

  /** The innermost frame is 0. */
  public long address(int frame) {
    return frames.address(first + frame);
  }

  /** A frame's stack pointer, or 0 if that is unknown. */
  public long sp(int frame) {
    return frames.stackPointer(first + frame);
  }

  /** See {@link Unwinder#frameSizeAt}. */
  public long frameSizeAt(long pc) {
    return unwinder.frameSizeAt(space, cursor.architecture(), pc);
  }

  /** Whether a frame is in code that was generated at run time. */
  public boolean isGenerated(int frame) {
    Mapping mapping = space.at(address(frame));
    return mapping != null
        && (mapping.binary().kind() == Binary.Kind.JIT
            || mapping.binary().kind() == Binary.Kind.JIT_LOAD);
  }

  /** For each native frame from the innermost on. It walks again, and is slow. */
  public List<IntToLongFunction> registers() {
    return unwinder.registers(space, cursor, frames, depth());
  }

  /** Adds a frame once more. With {@link #dropInnermost}, a stack can so be rebuilt. */
  public void repeat(int frame) {
    frames.addCopy(first + frame, 1);
  }

  public void dropInnermost(int count) {
    frames.remove(first, count);
  }

  /** When the sample was taken. */
  public long time() {
    return time;
  }

  /** Whether the stack has as many frames as are wanted. */
  public boolean isFull() {
    return frames.size() >= limit;
  }

  /** Adds the caller of the frames so far. See {@link Frames#add}. */
  public void add(long address, boolean isReturn, long stackPointer, Origin origin) {
    boolean isInnermost = frames.size() == first;
    frames.add(
        space.at(address),
        address,
        isReturn && !isInnermost,
        stackPointer,
        isInnermost ? Origin.SAMPLED : origin);
  }

  /** Whether an address in native code follows a call. */
  public boolean canBeReturnedTo(long address) {
    return unwinder.canBeReturnedTo(space, address);
  }

  /** Says that some frames of the stack are unknown, so that it is not called whole. */
  public void noteGap() {
    hasGaps = true;
  }
}
