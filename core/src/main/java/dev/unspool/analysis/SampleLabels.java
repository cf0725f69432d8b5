package dev.unspool.analysis;

import dev.unspool.base.Failure;
import dev.unspool.base.Figures;
import dev.unspool.base.Text;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.trace.CodeNames;
import dev.unspool.perfdata.trace.Tracepoint;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.Names;
import dev.unspool.profile.ThreadState;
import dev.unspool.symbol.demangle.Demangler;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Gives samples the labels that a report sorts by: those named here, and tracepoints' fields. */
public final class SampleLabels implements Labeller {
  public static final String TIME = "time";
  public static final String PARALLELISM = "parallelism";
  public static final String WAIT_STATE = "wait_state";
  public static final String WAKER = "waker";
  public static final String WAKER_STACK = "waker_stack";

  /** Into how many steps of time one wait may be cut. */
  private static final int MOST_STEPS = 1_000_000;

  private static final long SECOND = 1_000_000_000;
  private static final int MICROSECOND = 1000;

  public enum Flag {
    NANOSECONDS,
    /** Fields by their types, not as the kernel would print them. */
    RAW
  }

  private final Header header;
  private final Names names;
  private final List<String> wanted;
  private final long quantum;
  private final Set<Flag> flags;
  private final Wakers wakers;
  private final boolean wantsWakers;
  private final StringBuilder bytes = new StringBuilder();

  /** A sample's time is rounded down to a multiple of {@code quantum} nanoseconds. */
  public SampleLabels(Analysis analysis, List<String> wanted, long quantum, Set<Flag> flags) {
    header = analysis.header();
    names = analysis.names(null, false);
    this.wanted = wanted;
    this.quantum = quantum;
    this.flags = flags;
    wakers = new Wakers(analysis.names(Demangler.Form.NAME, false));
    wantsWakers = wanted.contains(WAKER) || wanted.contains(WAKER_STACK);
  }

  /** The state and the waker of each wait. Other samples get no labels. */
  public static Labeller ofWaits(Analysis analysis) {
    SampleLabels all =
        new SampleLabels(analysis, List.of(WAIT_STATE, WAKER, WAKER_STACK), SECOND, Set.of());
    return new Labeller() {
      @Override
      public Map<String, String> of(Sample sample) {
        return sample.state() == ThreadState.RUNNING ? Map.of() : all.of(sample);
      }

      @Override
      public long nextChange(Sample sample, long time) {
        return all.nextChange(sample, time);
      }

      @Override
      public void noteWakeup(Sample wakeup) {
        all.noteWakeup(wakeup);
      }
    };
  }

  @Override
  public Map<String, String> of(Sample sample) {
    if (wanted.size() == 1) {
      return Map.of(wanted.getFirst(), label(wanted.getFirst(), sample));
    }
    Map<String, String> labels = new HashMap<>();
    for (String name : wanted) {
      labels.put(name, label(name, sample));
    }
    return labels;
  }

  @Override
  public long nextChange(Sample sample, long time) {
    boolean tellsStates = wantsWakers || wanted.contains(WAIT_STATE);
    long next = tellsStates && sample.wokenAt() > time ? sample.wokenAt() : Long.MAX_VALUE;
    if (!wanted.contains(TIME)) {
      return next;
    } else if ((sample.time() - time) / quantum > MOST_STEPS) {
      throw new Failure(
          "a wait of "
              + Figures.seconds(sample.time() - time)
              + " would fill over a million rows; give a longer --time-quantum, or choose a --time");
    }
    long step = time - time % quantum;
    return Math.min(next, step > Long.MAX_VALUE - quantum ? Long.MAX_VALUE : step + quantum);
  }

  @Override
  public void noteWakeup(Sample wakeup) {
    if (wantsWakers) {
      wakers.note(wakeup);
    }
  }

  private String label(String name, Sample sample) {
    return switch (name) {
      case TIME -> time(sample);
      case PARALLELISM -> Integer.toString(sample.parallelism());
      case WAIT_STATE ->
          (sample.state() == ThreadState.NOT_RUNNING ? ThreadState.UNKNOWN : sample.state())
              .label();
      case WAKER -> wakers.of(sample).thread();
      case WAKER_STACK -> wakers.of(sample).stack();
      default -> fields(name, sample);
    };
  }

  private String time(Sample sample) {
    if (!sample.event().has(SampleType.TIME)) {
      return "unknown";
    }
    long time = sample.start() / quantum * quantum;
    String nanos = Long.toString(SECOND + time % SECOND).substring(1);
    boolean isFine = flags.contains(Flag.NANOSECONDS) || quantum % MICROSECOND != 0;
    return time / SECOND + "." + (isFine ? nanos : nanos.substring(0, 6));
  }

  /** Empty for an event that has no such field. */
  private String fields(String name, Sample sample) {
    Tracepoint format = header.tracepointOf(sample.event());
    if (format == null || !sample.event().has(SampleType.RAW)) {
      return "";
    }
    ByteBuffer raw = sample.fields().raw();
    CodeNames code = new KernelCodeNames(names, sample);
    String field = format.fieldNamed(name);
    bytes.setLength(0);
    if (name.equals("trace") && flags.contains(Flag.RAW)) {
      format.printPlainly(raw, bytes);
    } else if (name.equals("trace")) {
      format.print(raw, code, bytes);
    } else if (field != null && flags.contains(Flag.RAW)) {
      format.printPlainly(field, raw, bytes);
    } else if (field != null) {
      format.printField(field, raw, code, bytes);
    }
    return Text.decode(bytes.toString().getBytes(StandardCharsets.ISO_8859_1)).replace('\n', ' ');
  }
}
