package dev.unspool.analysis;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.perfdata.Wakeups;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Names;
import dev.unspool.profile.OwnFrames;
import dev.unspool.profile.StackTree;
import dev.unspool.profile.ThreadState;
import dev.unspool.stack.SampledStack;
import java.util.List;

/** Tells what ended a wait, from the sample of the wake-up that came before it. */
public final class Wakers {
  public static final String INTERRUPT = "[interrupt]";
  public static final String UNKNOWN = "unknown";

  /** For a sample that is no wait, and for a wait for a CPU. */
  public static final String NONE = "-";

  public static final String CALLS = " > ";

  /** Parts of the names of the kernel's functions that every wake-up goes through. */
  private static final List<String> WAKING =
      List.of("wake_up", "wake_function", "ttwu", "perf_", "trace_");

  /** {@code thread} is as in {@code 70:worker}. */
  record Waker(long time, String thread, String stack) {}

  private static final Waker NO_WAKER = new Waker(0, NONE, NONE);
  private static final Waker UNKNOWN_WAKER = new Waker(0, UNKNOWN, UNKNOWN);

  private final Names names;
  private final StackTree stacks = new StackTree();
  private final IntObjectHashMap<String> texts = new IntObjectHashMap<>();
  private final IntObjectHashMap<Waker> byWoken = new IntObjectHashMap<>();

  Wakers(Names names) {
    this.names = names;
  }

  void note(Sample wakeup) {
    FrameTable frames = names.frames();
    SampledStack sampled = wakeup.stack();
    boolean isInterrupt = Wakeups.isByInterrupt(wakeup.fields().raw());
    int stack = StackTree.EMPTY;
    for (int frame = isInterrupt ? sampled.firstUser() - 1 : sampled.last(); frame >= 0; frame--) {
      stack = stacks.push(stack, frames.intern(sampled, frame));
    }
    String text = texts.get(stack);
    if (text == null) {
      text = textOf(stacks.frames(stack));
      texts.put(stack, text);
    }
    String thread = isInterrupt ? INTERRUPT : wakeup.task().tid() + ":" + wakeup.task().comm();
    byWoken.put(wakeup.wakes(), new Waker(wakeup.time(), thread, text));
  }

  Waker of(Sample sample) {
    if (sample.state() == ThreadState.RUNNING || sample.state() == ThreadState.RUNNABLE) {
      return NO_WAKER;
    }
    Waker waker = byWoken.get(sample.task().tid());
    return waker != null && waker.time() == sample.wokenAt() ? waker : UNKNOWN_WAKER;
  }

  /** The waker's own calls, or else the function of the kernel that decided on the wake-up. */
  private String textOf(int[] stack) {
    Functions functions = names.functions();
    List<String> calls = OwnFrames.of(stack, names).withoutStart(names).calls(functions);
    for (int i = stack.length - 1; calls.isEmpty() && i >= 0; i--) {
      int function = functions.physical(stack[i]);
      String name = functions.briefName(function);
      if (functions.hasSymbol(function) && WAKING.stream().noneMatch(name::contains)) {
        return name;
      }
    }
    return calls.isEmpty() ? UNKNOWN : String.join(CALLS, calls);
  }
}
