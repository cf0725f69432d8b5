package dev.unspool.cli.recording;

import dev.unspool.base.Figures;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventCost;
import dev.unspool.record.Result;
import dev.unspool.record.capture.Losses;
import dev.unspool.record.step.SteppingCost;
import dev.unspool.record.stop.StopCost;
import dev.unspool.record.store.StoredCounts;

/** What a recorder says at the end. */
public final class RecordSummary {
  private static final int FEW_STOPS = 100;
  private static final long BRIEF_NANOS = 5_000_000;
  private static final int NOTABLE_PART = 20;

  private RecordSummary() {}

  /** Its first line begins as perf's does, which scripts look for. */
  public static String of(Result result) {
    StoredCounts tally = result.tally();
    StringBuilder text = new StringBuilder("Captured and wrote ");
    text.append(decimal(result.bytes(), 1 << 20, 3)).append(" MB ").append(nameOf(result));
    text.append(" (").append(tally.samples() - tally.overwritten()).append(" samples), ");
    if (result.files() > 1) {
      text.append("in ").append(result.files()).append(" files, ");
    }
    if (tally.overwritten() > 0) {
      text.append(tally.overwritten()).append(" overwritten, ");
    }
    text.append(result.losses().samples()).append(" lost");
    if (tally.unwound() > 0) {
      text.append(", ").append(decimal(100 * tally.whole(), tally.unwound(), 1));
      text.append("% of the stacks whole");
    }
    boolean differ = result.costs().size() > 1 || result.costs().getFirst().depth() > 0;
    for (int i = 0; differ && i < result.costs().size(); i++) {
      addCost(text, result.events().get(i), result.costs().get(i));
    }
    return text.append(remarks(result)).toString();
  }

  /** As with perf, the totals of a series go under a name that stands for all of its files. */
  private static String nameOf(Result result) {
    String last = result.path();
    return result.files() > 1 ? last.substring(0, last.lastIndexOf('.')) + ".<timestamp>" : last;
  }

  /** What stepping and overload have cost. Each line comes after a newline. */
  public static String remarks(Result result) {
    StringBuilder text = new StringBuilder();
    StopCost stops = result.stops();
    if (stops != null) {
      addStops(text, stops, result);
    }
    long notSampled = result.tally().notSampled(0);
    if (notSampled > result.tally().weight(0) / NOTABLE_PART) {
      text.append('\n').append(Figures.percent(notSampled, result.tally().weight(0)));
      text.append(" of the time is [not sampled]: ").append(whyNotSampled(result));
    }
    if (result.tally().stackless() > 0) {
      text.append('\n').append(result.tally().stackless()).append(" samples have no stack.");
    }
    return text.append(overload(result)).toString();
  }

  private static String whyNotSampled(Result result) {
    if (result.losses().samples() + result.losses().throttled() > 0) {
      return "that of the missing samples, and of threads after their last one.";
    }
    if (result.stops() != null && result.ringSize() == 0) {
      return "threads ran after their last stop, or got none. A larger --overhead makes it less.";
    }
    return result.lacksKernel()
        ? "that in the kernel, and of threads after their last sample."
        : "threads ended between two samples. A higher -F makes it less.";
  }

  private static void addStops(StringBuilder text, StopCost cost, Result result) {
    SteppingCost stepping = result.stepping();
    String added =
        decimal((cost.stopNanos() + cost.lookNanos()) / 10, Math.max(1, cost.ranNanos() / 1000), 1);
    if (stepping != null && stepping.samples() > 0) {
      text.append("\nA sample took ").append(decimal(stepping.steps(), stepping.samples(), 1));
      text.append(" steps and ")
          .append(decimal(cost.stopNanos() / stepping.samples(), 1_000_000, 2));
      text.append(" ms; stepping added ").append(added).append("% to the program's time.");
      addStepping(text, stepping);
    } else if (stepping == null && cost.stops() > 0) {
      text.append("\nA stop took ").append(cost.stopNanos() / cost.stops() / 1000);
      text.append(" microseconds; stopping added ")
          .append(added)
          .append("% to the program's time.");
    }
    if (cost.failures() > 0) {
      text.append('\n').append(cost.failures()).append(" samples could not be taken (");
      text.append(cost.failure()).append(").");
    } else if ((stepping == null ? cost.stops() : stepping.samples()) < FEW_STOPS
        && (stepping != null || cost.stops() > 0)) {
      text.append(
          result.cpuNanos() > 2 * cost.ranNanos() + BRIEF_NANOS
              ? "\nMost of the time went to processes that ended before they were found.\nTo sample such short ones, raise both -F and --overhead."
              : "\nFor more samples, run it for longer or give a larger --overhead.");
    }
  }

  private static void addStepping(StringBuilder text, SteppingCost cost) {
    if (2 * cost.empty() > cost.samples()) {
      text.append('\n').append(cost.empty());
      text.append(" samples have no branch: none that the filter selects came soon enough.");
    }
    if (10 * cost.leaning() > cost.samples()) {
      text.append('\n').append(decimal(100 * cost.leaning(), cost.samples(), 0));
      text.append(
          "% of the samples fell in loops that jump about in memory, at a speed that could");
      text.append(
          " not be measured.\nThe counts of their branches may be off by a factor of five or more.");
    }
    if (cost.retraced() > 0) {
      text.append('\n').append(cost.retraced());
      text.append(" samples were begun again, as their thread did not go the foreseen way.");
    }
  }

  private static void addCost(StringBuilder text, String event, EventCost cost) {
    if (cost.samples() > 0 && event.equals(Event.WAKEUP_NAME)) {
      text.append('\n').append(event).append(": ").append(cost.samples()).append(" samples, of ");
      text.append(decimal(cost.ringBytes(), 1 << 20, 1)).append(" MB of wake-ups in the rings");
    } else if (cost.samples() > 0) {
      text.append('\n').append(event).append(": ").append(cost.samples()).append(" samples");
      text.append(cost.depth() > 0 ? ", depth " + cost.depth() : "");
      text.append(cost.branchDepth() > 0 ? ", " + cost.branchDepth() + " branches" : "");
      text.append(", each ").append(cost.ringBytes() / cost.samples()).append(" bytes in the ring");
      text.append(" and ").append(cost.fileBytes() / cost.samples()).append(" in the file");
    }
  }

  /** A line for each step of degradation that was reached, each after a newline. */
  private static String overload(Result result) {
    Losses losses = result.losses();
    String text = "";
    if (losses.shortened() + losses.dropped() > 0) {
      text +=
          "\nUnwinding fell behind: "
              + losses.shortened()
              + " stack copies were shortened and "
              + losses.dropped()
              + " samples dropped. Sample less often.";
    }
    if (losses.overrun() > 0) {
      text +=
          "\n"
              + losses.overrun()
              + " records found their ring of "
              + (result.ringSize() >> 10)
              + " KB full. Give a larger -m, or a max-stack, or sample less often.";
    }
    if (losses.skipped() > 0) {
      text +=
          "\nThe kernel skipped "
              + losses.skipped()
              + " samples, because its timer could not keep the rate.";
    }
    if (losses.throttled() > 0) {
      text +=
          "\nThe kernel paused sampling "
              + losses.throttled()
              + " times, at the limit of kernel.perf_event_max_sample_rate.";
    }
    return text;
  }

  /** Rounded down, so that 100% means all. */
  private static String decimal(long dividend, long divisor, int places) {
    long scale = Math.powExact(10, places);
    long scaled = dividend * scale / divisor;
    return scaled / scale + "." + Long.toString(scale + scaled % scale).substring(1);
  }
}
