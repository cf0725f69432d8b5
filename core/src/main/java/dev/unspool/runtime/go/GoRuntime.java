package dev.unspool.runtime.go;

import dev.unspool.golang.GoTable;
import dev.unspool.process.Mapping;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.MixedWalk;
import dev.unspool.runtime.Witness;
import dev.unspool.runtime.go.GoCode.GoSite;
import dev.unspool.runtime.go.GoCode.Role;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.UnwindCursor;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Crosses from the stack that a sample has copied to the goroutine's. Go keeps its frame pointers
 * across a switch, so the kernel's chain of them has the goroutine's callers as they were at the
 * sample. The copy tells at which entry of that chain they begin. It reads nothing later.
 */
public final class GoRuntime implements LanguageRuntime {
  private static final int WORD = Long.BYTES;

  private final GoCode code;

  private GoRuntime(GoCode code) {
    this.code = code;
  }

  /** Null if the file has no sound table. */
  public static @Nullable LanguageRuntime of(LoadedFile file) {
    GoTable table = GoTable.of(file.file());
    return table == null ? null : new GoRuntime(new GoCode(table, file));
  }

  @Override
  public boolean owns(MixedWalk walk, Mapping mapping, long pc, long sp, boolean isReturn) {
    GoSite site = code.at(pc, isReturn);
    if (site == null) {
      return false;
    }
    return switch (site.role()) {
      case SWITCH, GROW, MOVE -> true;
      case ROOT -> false;
      // A signal has interrupted it, and is handled on a stack of its own.
      default -> !isReturn && !walk.cursor().holds(sp) && sp != walk.cursor().sampledSp();
    };
  }

  @Override
  public @Nullable End walk(MixedWalk walk) {
    UnwindCursor cursor = walk.cursor();
    GoSite site = Objects.requireNonNull(code.at(cursor.pc(), cursor.isReturn()));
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
    return site.role() == Role.GROW || (site.role() == Role.MOVE && site.frameSize() == 0)
        ? End.STACK_SWITCH
        : followFramePointer(walk, site, slot);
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
  private static int indexOf(long record, MixedWalk walk) {
    UnwindCursor cursor = walk.cursor();
    int index = 1;
    for (long fp = cursor.sampledFp(); fp != record; fp = cursor.word(fp), index++) {
      if (!cursor.holds(fp) || index >= walk.witness().length()) {
        return Integer.MAX_VALUE;
      }
    }
    return index;
  }

  private End followChain(MixedWalk walk, int from, GoSite innermost, boolean innermostHasRecord) {
    Witness chain = walk.witness();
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
