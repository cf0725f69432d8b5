package dev.unspool.runtime.go;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Extent;
import dev.unspool.golang.GoTable;
import dev.unspool.process.Mapping;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.MixedWalk;
import dev.unspool.runtime.SampledWords;
import dev.unspool.runtime.go.GoCode.GoSite;
import dev.unspool.runtime.go.GoCode.Role;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.UnwindCursor;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Crosses from the stack that a sample has copied to the goroutine's. Go keeps its frame pointers
 * across a switch, so the kernel's chain of them has the goroutine's callers as they were at the
 * sample. The copy tells at which entry of that chain they begin. It reads nothing later. Where
 * that chain fails often, it asks for stops.
 */
public final class GoRuntime implements LanguageRuntime {
  private static final int WORD = Long.BYTES;

  // Stops have no kernel frames and are rarer, so they must mend one stack in so many.
  private static final int WORTH_STOPS = 10;
  private static final int ENOUGH_CUTS = 32;

  /**
   * An address in no mapping. Its frame is shown as unknown, where frames of C lie between two of
   * Go.
   */
  private static final long FRAMES_OF_C = 0xc;

  private final LiveProcess process;
  private final GoCode code;
  private final Goroutines goroutines;
  private final AtomicLong stacks = new AtomicLong();
  private final AtomicLong cuts = new AtomicLong();

  private GoRuntime(LiveProcess process, GoCode code, Extent text) {
    this.process = process;
    this.code = code;
    goroutines = new Goroutines(process.memory(), code, text);
  }

  /** Null if the file has no sound table. */
  public static @Nullable LanguageRuntime of(LiveProcess process, LoadedFile file) {
    GoTable table = GoTable.of(file.file());
    return table == null ? null : new GoRuntime(process, new GoCode(table, file), file.text());
  }

  @Override
  public void atStop(int tid, UnwindCursor thread, LongArrayList out) {
    goroutines.read(tid, thread, out);
  }

  @Override
  public End complete(MixedWalk walk, End end) {
    long all = stacks.incrementAndGet();
    if (end == End.STACK_SWITCH
        && cuts.incrementAndGet() >= Math.max(ENOUGH_CUTS, all / WORTH_STOPS)) {
      process.stops().request();
    }
    return end == End.ROOT && isLentToC(walk) ? End.FRAMES_MISSING : end;
  }

  /** A thread of C's that calls Go is lent a goroutine, whose stack starts with that call. */
  private boolean isLentToC(MixedWalk walk) {
    GoSite first = below(walk, 1);
    if (first != null) {
      return first.role() == Role.CALLBACK;
    }
    return walk.depth() > 1 && walk.address(walk.depth() - 2) == FRAMES_OF_C;
  }

  @Override
  public boolean owns(MixedWalk walk, Mapping mapping, long pc, long sp, boolean isReturn) {
    GoSite site = code.at(pc, isReturn);
    if (site == null) {
      return false;
    }
    return switch (site.role()) {
      case SWITCH, GROW, MOVE, STAND_IN -> true;
      case ROOT -> false;
      // A signal has interrupted it, and is handled on a stack of its own.
      default -> !isReturn && !walk.cursor().holds(sp) && sp != walk.cursor().sampledSp();
    };
  }

  @Override
  public @Nullable End walk(MixedWalk walk) {
    UnwindCursor cursor = walk.cursor();
    GoSite site = Objects.requireNonNull(code.at(cursor.pc(), cursor.isReturn()));
    if (site.role() == Role.STAND_IN) {
      return passOverC(walk, site);
    }
    boolean isPreempted = site.role() == Role.GROW && isPreempting(walk);
    walk.add(cursor.pc(), cursor.isReturn(), cursor.sp(), cursor.origin());
    if (isPreempted) {
      return End.ROOT; // the scheduler has taken over, as it does from mcall
    } else if (walk.isFull()) {
      return End.MAX_STACK;
    }
    long slot = cursor.sp() + site.frameSize();
    GoSite caller = cursor.holds(slot) ? code.at(cursor.word(slot), true) : null;
    if (caller != null && caller.callee() == site.function()) { // it has yet to switch, or is back
      long fp = site.frameSize() > 0 ? cursor.word(slot - WORD) : cursor.fp();
      cursor.moveTo(cursor.word(slot), slot + WORD, fp, true, Origin.TABLE);
      return null;
    }
    SampledWords read = walk.wordsOf(this);
    int saved = read.length() == 0 ? 0 : 1 + (int) read.get(0);
    // A switch that is made on the system stack stays there.
    boolean hasSwitched = site.role() == Role.SWITCH && !cursor.holds(cursor.fp());
    if (saved < read.length() && (site.role() == Role.GROW || hasSwitched)) {
      return addSaved(walk, read, saved);
    }
    return site.role() == Role.GROW || (site.role() == Role.MOVE && site.frameSize() == 0)
        ? End.STACK_SWITCH
        : followFramePointer(walk, site, slot);
  }

  /**
   * C has called back into Go. Its frames lie on the system stack, which the sample has not copied,
   * and the goroutine's stack has in their place a function that never ran.
   */
  private static @Nullable End passOverC(MixedWalk walk, GoSite standIn) {
    UnwindCursor cursor = walk.cursor();
    long slot = cursor.sp() + standIn.frameSize();
    walk.add(FRAMES_OF_C, false, 0, Origin.TABLE);
    if (walk.isFull() || !cursor.holds(slot)) {
      return walk.isFull() ? End.MAX_STACK : End.FRAMES_MISSING;
    }
    long fp = standIn.frameSize() > 0 ? cursor.word(slot - WORD) : cursor.fp();
    cursor.moveTo(cursor.word(slot), slot + WORD, fp, true, Origin.TABLE);
    return null;
  }

  private End addSaved(MixedWalk walk, SampledWords read, int from) {
    boolean isReturn = true;
    for (int index = from; index < read.length(); index++) {
      GoSite site = code.at(read.get(index), isReturn);
      if (site == null || walk.isFull()) {
        return site == null ? End.STACK_SWITCH : End.MAX_STACK;
      }
      walk.add(read.get(index), isReturn, 0, Origin.TABLE);
      if (site.role() == Role.ROOT) {
        return End.ROOT;
      } else if (site.role() == Role.CALLBACK && !walk.isFull()) {
        walk.add(FRAMES_OF_C, false, 0, Origin.TABLE);
      }
      isReturn = site.role() != Role.INJECTED && site.role() != Role.CALLBACK;
    }
    return End.STACK_SWITCH;
  }

  /** The kernel's, or else that of the stop. */
  private SampledWords chainOf(MixedWalk walk) {
    SampledWords read = walk.wordsOf(this);
    return read.length() == 0 ? walk.chain() : read.narrowTo(1, (int) read.get(0));
  }

  private boolean isPreempting(MixedWalk walk) {
    GoSite site = below(walk, 1); // between the two there is only newstack
    return site != null && site.role() == Role.PREEMPT;
  }

  /** The frame that lies so many calls below the last one found. */
  private @Nullable GoSite below(MixedWalk walk, int calls) {
    int frame = walk.depth() - 1 - calls;
    return frame < 0 ? null : code.at(walk.address(frame), frame > 0);
  }

  private @Nullable End followFramePointer(MixedWalk walk, GoSite site, long slot) {
    UnwindCursor cursor = walk.cursor();
    long record = cursor.fp();
    boolean hasSwitched = site.role() == Role.SWITCH || site.role() == Role.MOVE;
    boolean hasRecord = site.frameSize() > 0 && (hasSwitched || record == slot - WORD);
    if (!cursor.holds(record) || !cursor.holds(record + WORD)) {
      return followChain(walk, indexOf(record, walk), site, hasRecord);
    }
    long pc = cursor.word(record + WORD);
    GoSite caller = code.at(pc, true);
    if (caller == null || !caller.followsCall()) {
      return End.STACK_SWITCH;
    } else if (!hasRecord) {
      addSkipped(walk, site, caller);
    }
    cursor.moveTo(pc, record + 2 * WORD, cursor.word(record), true, Origin.FRAME_POINTER);
    return null;
  }

  /** The entry that the kernel took from a frame record, unless C code has led it astray. */
  private int indexOf(long record, MixedWalk walk) {
    UnwindCursor cursor = walk.cursor();
    int index = 1;
    int length = chainOf(walk).length();
    for (long fp = cursor.sampledFp(); fp != record; fp = cursor.word(fp), index++) {
      if (!cursor.holds(fp) || index >= length) {
        return Integer.MAX_VALUE;
      }
    }
    return index;
  }

  private End followChain(MixedWalk walk, int from, GoSite innermost, boolean innermostHasRecord) {
    SampledWords chain = chainOf(walk);
    GoSite callee = innermost;
    boolean hasRecord = innermostHasRecord;
    for (int index = from; index < chain.length(); index++) {
      boolean isReturn = !hasRecord || callee.role() != Role.INJECTED;
      GoSite site = code.at(chain.get(index), isReturn);
      if (site == null || (isReturn && !site.followsCall() && site.role() != Role.ROOT)) {
        break;
      } else if (!hasRecord && !walk.isFull()) {
        addSkipped(walk, callee, site);
      }
      if (walk.isFull()) {
        return End.MAX_STACK;
      }
      walk.add(chain.get(index), isReturn, 0, Origin.FRAME_POINTER);
      if (site.role() == Role.ROOT) {
        return End.ROOT;
      } else if (site.role() == Role.CALLBACK || site.role() == Role.GROW) {
        break; // from there the frame pointer leads into C, or nowhere
      }
      callee = site;
      hasRecord = site.frameSize() > 0;
    }
    return End.STACK_SWITCH;
  }

  /**
   * The chain lacks the caller of a function that has no frame record, such as {@code systemstack}
   * before Go 1.21. That is the function which the next entry calls. If that call is indirect, it
   * is the function in whose source stands the closure that {@code systemstack} runs.
   */
  private void addSkipped(MixedWalk walk, GoSite callee, GoSite next) {
    long skipped = next.role() == Role.ROOT ? 0 : next.callee();
    GoSite closure = skipped == 0 && callee.role() == Role.SWITCH ? below(walk, 1) : null;
    skipped = closure == null ? skipped : code.hostOf(closure.function());
    long call = skipped == 0 ? 0 : code.callIn(skipped, callee.function());
    if (call == 0) {
      walk.noteGap();
    } else {
      walk.add(call, call != skipped, 0, Origin.ANALYSED);
    }
  }
}
