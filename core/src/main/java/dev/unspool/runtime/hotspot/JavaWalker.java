package dev.unspool.runtime.hotspot;

import static dev.unspool.runtime.hotspot.CallerRule.WORD;

import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.runtime.MixedWalk;
import dev.unspool.runtime.hotspot.CodeSites.CodeSite;
import dev.unspool.stack.End;
import dev.unspool.stack.Language;
import dev.unspool.stack.LanguageFrames;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.UnwindCursor;
import org.jspecify.annotations.Nullable;

/**
 * Walks the frames of a JVM's generated code. The sample has the stack, and the process only the
 * code and the methods, which outlast it. Each caller must bear out the step that led to it: a call
 * of compiled code ends just there, or an interpreted frame has a bytecode pointer within its
 * method.
 */
final class JavaWalker {
  // Where an interpreted frame has these, from its frame pointer.
  private static final int METHOD_AT = -3 * WORD;
  private static final int BYTECODE_POINTER_AT = -8 * WORD;

  /** r13 has the bytecode pointer while the interpreter runs. */
  private static final int BYTECODE_POINTER = 13;

  private final CodeCache cache;
  private final JavaMethods methods;
  private final CodeSites sites;
  private final boolean namesCompiledCode;

  /** The stack pointer of the cursor's frame just above the return address of its callee. */
  private long aboveReturn;

  JavaWalker(CodeCache cache, JavaMethods methods, CodeSites sites, boolean namesCompiledCode) {
    this.cache = cache;
    this.methods = methods;
    this.sites = sites;
    this.namesCompiledCode = namesCompiledCode;
  }

  /** See {@link LanguageRuntime#walk}. */
  @Nullable End walk(MixedWalk walk) {
    UnwindCursor cursor = walk.cursor();
    aboveReturn = cursor.sp();
    End end = null;
    for (boolean isInnermost = true;
        end == null && cache.contains(cursor.pc());
        isInnermost = false) {
      end = walk.isFull() ? End.MAX_STACK : step(walk, isInnermost);
    }
    return end;
  }

  private @Nullable End step(MixedWalk walk, boolean isInnermost) {
    UnwindCursor cursor = walk.cursor();
    CodeSite site = siteOf(cursor, cursor.pc(), cursor.sp(), cursor.isReturn(), walk.time());
    if (site == null) {
      add(walk, LanguageFrames.NONE);
      return End.FRAMES_MISSING;
    } else if (site.blob().kind == CodeBlob.Kind.INTERPRETER) {
      return stepInterpreted(walk, site, isInnermost);
    } else if (site.blob().isCallStub(cursor.pc())
        && site.caller() != null
        && moveToCaller(walk, site.caller(), true) == null) {
      return null;
    }
    add(walk, namesCompiledCode ? site.frame() : LanguageFrames.NONE);
    // What was inlined around a sampled instruction is a detail. Around a call it is a caller.
    if (namesCompiledCode
        && (site.frame() == LanguageFrames.NONE || (cursor.isReturn() && !site.isDescribed()))) {
      walk.noteGap();
    }
    return site.caller() == null
        ? End.NO_TABLE
        : moveToCaller(walk, site.caller(), site.blob().kind != CodeBlob.Kind.SAFEPOINT);
  }

  /** A frame that is to be deoptimised returns to a handler, and has its true pc in a slot. */
  private @Nullable CodeSite siteOf(
      UnwindCursor stack, long pc, long sp, boolean isReturn, long time) {
    CodeSite site = sites.at(pc, time);
    Scopes scopes = site == null || !isReturn ? null : site.blob().scopes;
    if (site != null
        && scopes != null
        && (pc == scopes.handlers.deopt() || pc == scopes.handlers.methodHandleDeopt())) {
      long original = stack.word(sp + scopes.handlers.originalPcAt());
      return site.blob().contains(original) ? sites.at(original, time) : null;
    }
    return site;
  }

  private @Nullable End stepInterpreted(MixedWalk walk, CodeSite site, boolean isInnermost) {
    UnwindCursor cursor = walk.cursor();
    long fp = cursor.fp();
    // Before a frame is built and after it is left, the time goes to the line of the call.
    if (isInnermost && site.caller() != null && moveToCaller(walk, site.caller(), true) == null) {
      return null;
    } else if (!cursor.isReturn() && cursor.sp() > fp + BYTECODE_POINTER_AT) {
      return moveToCaller(
          walk, cursor.sp() == fp ? CallerRule.ENTERING : CallerRule.INTERPRETED, true);
    }
    if (!cursor.holds(fp + BYTECODE_POINTER_AT) || !cursor.holds(fp + METHOD_AT)) {
      add(walk, site.frame());
      return fp > cursor.sp() ? cursor.whyMissing(fp + METHOD_AT) : End.NO_TABLE;
    }
    long address = cursor.word(fp + METHOD_AT);
    long saved = cursor.word(fp + BYTECODE_POINTER_AT);
    JavaMethod method = methods.at(address, walk.time());
    if (method == null || !method.contains(saved)) {
      add(walk, site.frame());
      return method == null ? End.FRAMES_MISSING : End.NO_TABLE;
    }
    long running = cursor.isReturn() ? saved : cursor.register(BYTECODE_POINTER);
    int frame = method.frameAt(method.contains(running) ? running : saved);
    add(walk, frame);
    if (frame == LanguageFrames.NONE) {
      walk.noteGap();
    }
    return moveToCaller(walk, CallerRule.INTERPRETED, true);
  }

  private void add(MixedWalk walk, int frame) {
    UnwindCursor cursor = walk.cursor();
    long address = frame == LanguageFrames.NONE ? cursor.pc() : Language.JAVA.addressOf(frame);
    walk.add(address, cursor.isReturn(), aboveReturn, cursor.origin());
  }

  private @Nullable End moveToCaller(MixedWalk walk, CallerRule rule, boolean isReturn) {
    UnwindCursor cursor = walk.cursor();
    long slot =
        rule.pc().inMemory() ? cursor.register(rule.pc().register()) + rule.pc().offset() : 0;
    if (slot != 0 && !cursor.holds(slot)) {
      return slot > cursor.sp() ? cursor.whyMissing(slot) : End.NO_TABLE;
    }
    long pc = cursor.valueOf(rule.pc());
    long sp = cursor.valueOf(rule.sp());
    long fp = cursor.valueOf(rule.fp());
    if (!cache.contains(pc)) {
      // Only a stub is called from native code.
      if (!walk.canBeReturnedTo(pc) || sp <= cursor.sp()) {
        return End.NO_TABLE;
      }
    } else {
      CodeSite site = siteOf(cursor, pc, sp, isReturn, walk.time());
      if (site == null) {
        return End.FRAMES_MISSING;
      } else if (isReturn && !site.canBeReturnedTo()) {
        // The older frames of a virtual thread wait on the heap, behind a return barrier.
        return site.blob().name.contains("continuation") ? End.STACK_SWITCH : End.NO_TABLE;
      }
      // Those that go by the frame pointer are left with any stack pointer.
      boolean goesByFp = site.blob().frameSize == 0;
      sp = goesByFp ? Math.max(slot + WORD, cursor.sp()) : sp;
      if (goesByFp ? fp < sp : sp < cursor.sp() || (sp == cursor.sp() && !cursor.isSampled())) {
        return End.NO_TABLE;
      }
    }
    aboveReturn = slot == 0 ? sp : slot + WORD;
    cursor.moveTo(pc, sp, fp, isReturn, Origin.TABLE);
    return null;
  }
}
