package dev.unspool.view.summary;

import dev.unspool.analysis.SampleLabels;
import dev.unspool.analysis.Wakers;
import dev.unspool.base.Text;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.OwnFrames;
import dev.unspool.profile.Profile;
import dev.unspool.profile.ThreadState;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds up waits by the place in the program that blocked. A wait for a CPU has no such place: its
 * stack is only where the thread happened to be. The profile has {@link SampleLabels#ofWaits}.
 */
final class WaitSites {
  /** {@code stack} is as the label has it. */
  record Waker(String name, String stack) {}

  /** The waits of one program in one call of a library. */
  static final class Site {
    final String program;

    /** As in {@code pool.c:12}, or empty. */
    final String line;

    /** The innermost calls that all its stacks have in common. */
    List<String> calls;

    long nanos;
    final Map<Waker, Long> wakers = new LinkedHashMap<>();

    private Site(String program, String line, List<String> calls) {
      this.program = program;
      this.line = line;
      this.calls = calls;
    }

    /** What ended the most of its time, of that which is known. There must be one. */
    Map.Entry<Waker, Long> mainWaker() {
      return Collections.max(wakers.entrySet(), Map.Entry.comparingByValue());
    }
  }

  private final Map<List<Object>, Site> sites = new LinkedHashMap<>();
  long whole;
  long runnable;
  long unknown;
  long count;

  WaitSites(Profile profile, Metric waits, Names names) {
    for (int row : profile.rowsOf(waits)) {
      Map<String, String> labels = profile.labels(row).others();
      long nanos = profile.period(row);
      String waker = labels.getOrDefault(SampleLabels.WAKER, Wakers.UNKNOWN);
      boolean hasWaker = !waker.equals(Wakers.UNKNOWN) && !waker.equals(Wakers.NONE);
      whole += nanos;
      count += hasWaker ? 0 : profile.samples(row); // such a wait has a second part
      if (isRunnable(profile, row)) {
        runnable += nanos;
        continue;
      }
      unknown +=
          ThreadState.BLOCKED.label().equals(labels.get(SampleLabels.WAIT_STATE)) ? 0 : nanos;
      Site site = siteOf(profile, row, names);
      site.nanos += nanos;
      if (hasWaker) {
        String stack = labels.getOrDefault(SampleLabels.WAKER_STACK, Wakers.UNKNOWN);
        site.wakers.merge(new Waker(nameOf(waker), stack), nanos, Long::sum);
      }
    }
  }

  static boolean isRunnable(Profile profile, int row) {
    return ThreadState.RUNNABLE
        .label()
        .equals(profile.labels(row).others().get(SampleLabels.WAIT_STATE));
  }

  /** Threads of one name count as one. A thread outside the recording has only its id. */
  private static String nameOf(String waker) {
    String name = waker.substring(waker.indexOf(':') + 1);
    if (waker.equals(Wakers.INTERRUPT)) {
      return "an interrupt";
    }
    return name.startsWith(":") ? "thread " + name.substring(1) + " of another process" : name;
  }

  private Site siteOf(Profile profile, int row, Names names) {
    OwnFrames own = OwnFrames.of(profile.stacks().frames(profile.stack(row)), names);
    List<String> calls = own.withoutStart(names).calls(names.functions());
    String program = profile.labels(row).task().comm();
    String line = lineOf(own, names);
    Site site =
        sites.computeIfAbsent(
            List.of(program, line, Summary.last(2, calls)), _ -> new Site(program, line, calls));
    int common = Math.min(site.calls.size(), calls.size());
    while (!Summary.last(common, site.calls).equals(Summary.last(common, calls))) {
      common--;
    }
    site.calls = Summary.last(common, calls);
    return site;
  }

  /** Where the library was called, as in {@code pool.c:12}, or empty. */
  static String lineOf(OwnFrames own, Names names) {
    SourceFrame level =
        own.frames().isEmpty() ? null : HotLines.ownLevel(names.source(own.frames().getLast()));
    String file = level == null ? null : level.file();
    return level == null || file == null ? "" : Text.baseName(file) + ":" + level.line();
  }

  /** The longest first. */
  List<Site> sites() {
    List<Site> sorted = new ArrayList<>(sites.values());
    sorted.sort(Comparator.comparingLong(site -> -site.nanos));
    return sorted;
  }
}
