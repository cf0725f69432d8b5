package dev.unspool.runtime.python;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.ProcessMemory;
import dev.unspool.runtime.python.PythonLayout.FrameFields;
import dev.unspool.runtime.python.PythonLayout.StateFields;
import dev.unspool.stack.Language;
import dev.unspool.stack.LanguageFrames;
import dev.unspool.unwind.UnwindCursor;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Map;
import java.util.TreeMap;

/**
 * Reads the Python frames of a thread that holds still.
 *
 * <p>Each call of the evaluator runs one or more frames, and leaves an <i>anchor</i> on the C
 * stack: a {@code _PyCFrame}, or from 3.13 an entry frame. The anchor's address tells to which
 * native frame they belong. It also tells whose thread state is whose, which an id could not after
 * a fork, in another pid namespace or in 3.10.
 */
final class ThreadFrames {
  /** In the place of a frame's address: some are missing here. */
  static final long GAP = 0;

  private static final int MAX_FRAMES = 4000;

  /** Each frame may have an entry frame. More links than this lead in a circle. */
  private static final int MAX_LINKS = 2 * MAX_FRAMES;

  private static final int MAX_STATES = 1 << 14;

  /** A stack's frames mostly lie together, the callers below. */
  private static final int WINDOW = 4096;

  private static final int EXECUTING = 0;
  private static final int OWNED_BY_C_STACK = 3;
  private static final long TAG_BITS = 3;

  private final ProcessMemory memory;
  private final PythonLayout layout;
  private final StateFields states;
  private final FrameFields fields;
  private final Interpreter interpreter;
  private final CodeObjects codeObjects;
  private final IntLongHashMap stateOfThread = new IntLongHashMap();
  private final ByteBuffer window;
  private long windowStart;
  private int links;

  // A column each for the frames that have been found, the innermost first.
  private final LongArrayList anchors = new LongArrayList();
  private final LongArrayList codes = new LongArrayList();
  private final LongArrayList instructions = new LongArrayList();

  ThreadFrames(LiveProcess process, PythonLayout layout, Interpreter interpreter) {
    this.layout = layout;
    this.interpreter = interpreter;
    memory = process.memory();
    states = layout.state();
    fields = layout.frame();
    window = ByteBuffer.allocate(WINDOW + fields.size()).order(ByteOrder.nativeOrder());
    codeObjects = new CodeObjects(process, layout);
  }

  /** Adds an anchor and an address for each frame, the innermost first. */
  synchronized void read(int tid, UnwindCursor thread, LongArrayList out) {
    truncate(0);
    anchors.elementsCount = 0;
    window.limit(0);
    long first = memory.word(interpreter.runtime() + states.interpreters());
    boolean isAlone = first != 0 && memory.word(first + states.nextInterpreter()) == 0;
    if (isAlone && stateOfThread.containsKey(tid)) {
      collect(stateOfThread.get(tid), thread);
    }
    if (anchors.isEmpty() && interpreter.mayBeOn(thread)) {
      search(first, tid, thread);
    }
    codeObjects.check(codes);
    for (int i = 0; i < anchors.size(); i++) {
      CodeObject code = codes.get(i) == GAP ? null : codeObjects.at(codes.get(i));
      if (code == null || !code.isShim) {
        long base = code == null || layout.minor() == 10 ? 0 : code.bytecode;
        int frame = code == null ? LanguageFrames.NONE : code.frameAt(instructions.get(i) - base);
        out.add(
            anchors.get(i), frame == LanguageFrames.NONE ? GAP : Language.PYTHON.addressOf(frame));
      }
    }
  }

  /** A thread has a state in each interpreter that it runs. */
  private void search(long first, int tid, UnwindCursor thread) {
    Map<Long, Long> byAnchor = new TreeMap<>();
    int seen = 0;
    for (long in = first;
        in != 0 && seen++ < MAX_STATES;
        in = memory.word(in + states.nextInterpreter())) {
      long state = memory.word(in + states.threads());
      for (; state != 0 && seen++ < MAX_STATES; state = memory.word(state + states.nextThread())) {
        collect(state, thread);
        if (!anchors.isEmpty()) {
          byAnchor.put(anchors.get(0), state);
          truncate(0);
          anchors.elementsCount = 0;
          break;
        }
      }
    }
    if (stateOfThread.size() > MAX_STATES) {
      stateOfThread.clear();
    }
    for (long state : byAnchor.values()) {
      stateOfThread.put(tid, state);
      collect(state, thread);
    }
  }

  /** Adds nothing unless the state is this thread's. */
  private void collect(long state, UnwindCursor thread) {
    links = 0;
    try {
      if (states.cframe() == PythonLayout.ABSENT) {
        followEntryFrames(memory.word(state + states.frame()), thread);
      } else if (layout.minor() == 10) {
        pairOff(memory.word(state + states.frame()), memory.word(state + states.cframe()), thread);
      } else {
        followCframes(memory.word(state + states.cframe()), thread);
      }
    } catch (Malformed _) {
      addGap(thread.sp(), !anchors.isEmpty());
    }
    truncate(anchors.size());
  }

  /** From 3.13 there is one chain, in which an entry frame follows the frames of its call. */
  private void followEntryFrames(long innermost, UnwindCursor thread) {
    long frame = innermost;
    while (frame != 0 && codes.size() < MAX_FRAMES) {
      if (markOf(frame) < OWNED_BY_C_STACK) {
        add(frame);
      } else if (thread.holds(frame)) {
        anchor(frame);
      } else {
        break;
      }
      frame = callerOf(frame);
    }
    addGap(thread.sp(), !anchors.isEmpty() && (frame != 0 || codes.size() > anchors.size()));
  }

  /** In 3.11 and 3.12 a call's frames reach from its own current one to that of the call before. */
  private void followCframes(long innermost, UnwindCursor thread) {
    for (long cframe = innermost; thread.holds(cframe + states.outerCframe()); ) {
      long outer = thread.word(cframe + states.outerCframe());
      boolean isLinked = outer != 0 && (!thread.holds(outer) || outer > cframe);
      long end = thread.holds(outer) ? thread.word(outer + states.frame()) : 0;
      if (isLinked && addCall(thread.word(cframe + states.frame()), end)) {
        anchor(cframe);
      } else {
        truncate(anchors.size());
        addGap(cframe, cframe != innermost || !interpreter.isNearStart(thread.pc()));
      }
      cframe = isLinked ? outer : 0;
    }
  }

  private boolean addCall(long innermost, long end) {
    boolean isEntry = false;
    long frame = innermost;
    try {
      while (frame != end && frame != 0 && codes.size() < MAX_FRAMES) {
        isEntry = markOf(frame) == (layout.minor() == 11 ? 1 : OWNED_BY_C_STACK);
        if (!isEntry || layout.minor() == 11) {
          add(frame);
        }
        frame = callerOf(frame);
      }
    } catch (Malformed _) {
      return false;
    }
    return frame == end && isEntry;
  }

  /**
   * In 3.10 each frame has a call of its own. The two are not linked at the same moment, so they
   * are paired from the outermost, and a frame that is not running is left out.
   */
  private void pairOff(long innermost, long innermostCframe, UnwindCursor thread) {
    LongArrayList calls = new LongArrayList();
    for (long at = innermostCframe;
        thread.holds(at + states.outerCframe()) && calls.size() < MAX_FRAMES; ) {
      calls.add(at);
      at = thread.word(at + states.outerCframe());
    }
    long frame = calls.isEmpty() ? 0 : innermost;
    for (; frame != 0 && codes.size() < MAX_FRAMES; frame = callerOf(frame)) {
      if (frame != innermost || markOf(frame) == EXECUTING) {
        add(frame);
      }
    }
    int spare = calls.size() - codes.size();
    for (int i = 0; i < codes.size(); i++) {
      anchors.add(calls.get(Math.max(0, i + spare))); // a generator that is thrown into has no call
    }
    addGap(thread.sp(), frame != 0 || spare > 1);
  }

  private void add(long frame) {
    long code = word(frame, fields.code()) & ~TAG_BITS;
    long instruction =
        layout.minor() == 10
            ? 2L * window.getInt(place(frame) + fields.instruction())
            : word(frame, fields.instruction());
    int copy = fields.copy() < 0 ? 0 : window.getInt(place(frame) + fields.copy());
    if (code == 0 && codes.isEmpty()) {
      return; // it is being popped
    } else if (copy != 0) {
      long copies = memory.word(code + layout.code().copies());
      instruction +=
          code + layout.code().bytecode() - memory.word(copies + Long.BYTES * (1L + copy));
    }
    codes.add(code);
    instructions.add(instruction);
  }

  /** Gives an anchor to the frames that have none yet. */
  private void anchor(long address) {
    while (anchors.size() < codes.size()) {
      anchors.add(address);
    }
  }

  private void addGap(long anchor, boolean isThere) {
    if (isThere) {
      truncate(anchors.size());
      anchors.add(anchor);
      codes.add(GAP);
      instructions.add(0);
    }
  }

  private void truncate(int size) {
    codes.elementsCount = size;
    instructions.elementsCount = size;
  }

  private long callerOf(long frame) {
    if (++links > MAX_LINKS) {
      throw new Malformed("a Python frame is its own caller");
    }
    return word(frame, fields.previous());
  }

  private int markOf(long frame) {
    return window.get(place(frame) + fields.mark());
  }

  private long word(long frame, int field) {
    return window.getLong(place(frame) + field);
  }

  /** Where the window has a frame's header, once it has been moved there. */
  private int place(long frame) {
    int size = fields.size();
    if (frame < windowStart || frame - windowStart > window.limit() - size) {
      long start = frame & -WINDOW;
      ByteBuffer read = memory.view(start, (int) (frame - start) + size);
      windowStart = start;
      window.clear().put(read).flip();
    }
    return (int) (frame - windowStart);
  }
}
