package dev.unspool.runtime.python;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.isa.Architecture;
import dev.unspool.linux.Proc;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.MixedWalk;
import dev.unspool.runtime.SampledWords;
import dev.unspool.stack.End;
import dev.unspool.stack.Language;
import dev.unspool.stack.LanguageFrames;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.UnwindCursor;
import java.util.List;
import java.util.Map;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One live CPython. Its frames change within microseconds, so they are read while a thread holds
 * still. Each is then put into the native stack as a caller of the evaluator that runs it, where
 * {@code python -X perf} has its trampolines.
 */
public final class CPython implements LanguageRuntime {
  private static final String EVALUATOR = "_PyEval_EvalFrameDefault";
  private static final int EPILOGUE = 64;

  private final LiveProcess process;
  private final Interpreter interpreter;
  private final @Nullable PythonLayout layout;
  private final @Nullable ThreadFrames threads;
  private final @Nullable RunningCode running;

  /** That of the evaluator's frames, by which its cold parts are known; 0 while it is unknown. */
  private volatile long frameSize;

  private CPython(LiveProcess process, Interpreter interpreter, @Nullable PythonLayout layout) {
    this.process = process;
    this.interpreter = interpreter;
    this.layout = layout;
    threads = layout == null ? null : new ThreadFrames(process, layout, interpreter);
    running =
        layout == null || layout.minor() == 10
            ? null
            : new RunningCode(process, layout, interpreter);
  }

  /**
   * Null if the file lacks what every CPython exports. Many programs link to Python and seldom run
   * it. Those keep their events, and so their kernel frames, until they do.
   */
  public static @Nullable LanguageRuntime of(LiveProcess process, LoadedFile file) {
    if (Text.baseName(Proc.link("/proc/" + process.pid() + "/exe")).startsWith("python")) {
      process.stops().request(); // first of all, since each sample until then lacks its frames
    }
    Map<String, Extent> exports =
        file.exports(List.of("_PyRuntime", EVALUATOR, "PyCode_Type", "Py_Version"));
    Extent runtime = exports.get("_PyRuntime");
    Extent evaluator = exports.get(EVALUATOR);
    Extent codeType = exports.get("PyCode_Type");
    Architecture architecture = file.file().architecture();
    if (architecture == null || runtime == null || evaluator == null || codeType == null) {
      process.stops().release();
      return null;
    }
    PythonLayout layout = layoutOf(file, runtime, exports.get("Py_Version"));
    if (layout == null) {
      process.stops().release();
    } else if (hasStarted(process, runtime, layout)) {
      process.stops().request(); // one that only waits has no sample to tell of it
    }
    return new CPython(
        process,
        new Interpreter(
            runtime.start(),
            codeType.start(),
            evaluator,
            file.text(),
            architecture.decoder(file.file().code()).calleeSaved()),
        layout);
  }

  private static boolean hasStarted(LiveProcess process, Extent runtime, PythonLayout layout) {
    try {
      return process.memory().word(runtime.start() + layout.state().interpreters()) != 0;
    } catch (Malformed _) {
      return false;
    }
  }

  /** 3.10 is the one release that has the section {@code .PyRuntime} and states no version. */
  private static @Nullable PythonLayout layoutOf(
      LoadedFile file, Extent runtime, @Nullable Extent version) {
    try {
      int minor = version == null ? 10 : file.initial(version.start()).skip(2).u8();
      return file.file().wordSize() == Long.BYTES
          ? PythonLayout.of(minor, file.initial(runtime.start()))
          : null;
    } catch (Malformed _) {
      return null;
    }
  }

  /** It is stopped only once it has a sample, since most children go on to another program. */
  @Override
  public LanguageRuntime forked(LiveProcess child) {
    return new CPython(child, interpreter, layout);
  }

  @Override
  public void atStop(int tid, UnwindCursor thread, LongArrayList out) {
    if (threads != null) {
      threads.read(tid, thread, out);
    }
  }

  @Override
  public End complete(MixedWalk walk, End end) {
    if (frameSize == 0) { // of two places, at most one is in an epilogue
      long middle = (interpreter.evaluator().start() + interpreter.evaluator().end()) / 2;
      frameSize = Math.max(walk.frameSizeAt(middle), walk.frameSizeAt(middle + EPILOGUE));
    }
    int evaluators = 0;
    int trampolines = 0;
    for (int frame = 0; frame < walk.depth(); frame++) {
      if (mayBeEvaluator(walk, frame)) {
        evaluators++;
        trampolines += frame + 1 < walk.depth() && walk.isGenerated(frame + 1) ? 1 : 0;
      }
    }
    if (trampolines > 0) { // the user has Python name its frames, in a perf map or a jitdump
      process.stops().release();
      return end;
    } else if (layout == null) {
      return evaluators > 0 ? End.UNKNOWN_RUNTIME : end;
    } else if (evaluators > 0) {
      process.stops().request();
    }
    SampledWords frames = walk.wordsOf(this);
    boolean isWhole = frames.length() > 0 ? merge(walk, frames, end) : evaluators == 0;
    if (!isWhole && frames.length() == 0 && running != null) {
      addRunning(walk, running);
    }
    // A stack that outran its dump must not be joined to Python frames of another moment.
    return isWhole || (end.isCut() && end != End.DUMP_EXHAUSTED) ? end : End.FRAMES_MISSING;
  }

  private boolean mayBeEvaluator(MixedWalk walk, int frame) {
    long pc = walk.address(frame);
    long size = frame + 1 < walk.depth() ? walk.sp(frame + 1) - walk.sp(frame) : 0;
    if (!interpreter.evaluator().contains(pc)) {
      return interpreter.text().contains(pc) && (frameSize == 0 || frameSize == size);
    } else if (frameSize == 0 && frame > 0 && size > 0) {
      frameSize = size;
    }
    return true;
  }

  /** False if some frames are missing, or have no place. */
  private boolean merge(MixedWalk walk, SampledWords frames, End end) {
    int depth = walk.depth();
    int next = 0;
    boolean isWhole = true;
    boolean isInnermostCall = true;
    for (int frame = 0; frame < depth; frame++) {
      walk.repeat(frame);
      long pc = walk.address(frame);
      long top = frame + 1 < depth ? walk.sp(frame + 1) : 0;
      int first = next;
      for (; next < frames.length() && frames.get(next) < top; next += 2) {
        long address = frames.get(next + 1);
        if (Language.isFrame(address) && interpreter.text().contains(pc)) {
          walk.add(address, true, 0, Origin.TABLE);
        } else {
          isWhole = false;
        }
      }
      // The innermost evaluator may have yet to take up a frame, or have left it.
      isWhole &=
          next > first || isInnermostCall || top == 0 || !interpreter.evaluator().contains(pc);
      isInnermostCall &= next == first && !interpreter.evaluator().contains(pc);
    }
    walk.dropInnermost(depth);
    return isWhole && (next == frames.length() || end == End.MAX_STACK);
  }

  /** Adds the innermost frame of each evaluator, as far as it is certain. */
  private void addRunning(MixedWalk walk, RunningCode code) {
    int depth = walk.depth();
    List<IntToLongFunction> registers = walk.registers();
    for (int frame = 0; frame < depth; frame++) {
      walk.repeat(frame);
      long pc = walk.address(frame);
      if (frame < registers.size()
          && interpreter.evaluator().contains(pc)
          && !(frame == 0 && interpreter.isNearStart(pc))) {
        int number = code.frameOf(registers.get(frame), walk.time());
        if (number != LanguageFrames.NONE) {
          walk.add(Language.PYTHON.addressOf(number), true, 0, Origin.ANALYSED);
        }
      }
    }
    walk.dropInnermost(depth);
  }
}
