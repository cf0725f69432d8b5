package dev.unspool.fdo.count;

import static dev.unspool.base.Figures.percent;

import dev.unspool.base.Failure;
import dev.unspool.fdo.program.Program;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.ToLongFunction;

/** Judges counts. False ones fail, and thin ones get warnings. */
public final class QualityCheck {
  private static final int FEW_SAMPLES = 200;

  /** A block that was seen less often than this may as well have been missed. */
  private static final int FEW_HITS = 10;

  public final Counts counts;
  public final List<String> warnings;

  private final Program program;
  private final List<EventCounts> events;

  QualityCheck(Program program, List<EventCounts> events, Counts counts, List<String> remarks) {
    this.program = program;
    this.events = events;
    this.counts = counts;
    warnings = new ArrayList<>(remarks);
    judgeFit();
    if (!EventSelection.mayTrain(events.getFirst())) {
      warnings.add(
          "the compiler will take "
              + events.getFirst().event
              + " for how often code runs. Cycles or cpu-clock show that better.");
    }
    judgeDensity();
  }

  private long sum(ToLongFunction<EventCounts> figure) {
    long sum = 0;
    for (EventCounts event : events) {
      sum += figure.applyAsLong(event);
    }
    return sum;
  }

  private void judgeFit() {
    long all = sum(EventCounts::allRanges);
    long impossible = sum(event -> event.impossible);
    long unnamed = sum(event -> event.unnamed);
    String unit = counts.hasBranches ? " of the branch records in " : " of the samples in ";
    if (impossible > all / 10) {
      complain(
          impossible > all / 3,
          percent(impossible, all)
              + unit
              + program.name
              + " do not fit its instructions. Was another build recorded?\n"
              + "Link with -Wl,--build-id, so that builds can be told apart.");
    }
    if (unnamed > all / 10) {
      complain(
          unnamed + impossible == all,
          percent(unnamed, all)
              + unit
              + program.name
              + " lie where it has no symbols and no debug information.\n"
              + "Name the binary as it was before stripping, or its debug file's folder with"
              + " --debug-dir.");
    }
  }

  private void judgeDensity() {
    long all = 0;
    long rare = 0;
    for (Counts.Body body : counts.bodies()) {
      for (int first = 0, end; first < body.hits.length; first = end) {
        end = body.function.blockEnd(first);
        long hits = Counts.sum(body.hits, first, end);
        long sightings =
            Counts.sum(body.sightings, first, end) / (counts.hasBranches ? end - first : 1);
        all += hits;
        rare += sightings < FEW_HITS ? hits : 0;
      }
    }
    String advice = ". Record for longer or at a higher rate, or give several recordings.";
    long samples = sum(event -> event.samplesInProgram);
    if (samples < FEW_SAMPLES) {
      warnings.add("the profile is thin: it rests on " + samples + " samples" + advice);
    } else if (rare > all / 10) {
      warnings.add(
          "the profile is thin: "
              + percent(rare, all)
              + " of it lies in blocks that were seen fewer than "
              + FEW_HITS
              + " times"
              + advice);
    }
  }

  public void complain(boolean isFatal, String message) {
    if (isFatal) {
      throw new Failure("no profile: " + message);
    }
    warnings.add(message);
  }

  /** What the profile was made from. */
  public String basis() {
    long samples = sum(event -> event.samples);
    long inProgram = sum(event -> event.samplesInProgram);
    String share =
        percent(inProgram, samples)
            + " of "
            + samples
            + " samples ("
            + String.join(", ", counts.events)
            + ") fell in "
            + program.name;
    if (inProgram < samples / 2) {
      Map<String, Long> elsewhere = new TreeMap<>();
      for (EventCounts event : events) {
        event.elsewhere.forEach((binary, count) -> elsewhere.merge(binary, count, Long::sum));
      }
      share += "; others in " + InputDiagnostics.largest(elsewhere, samples);
    }
    return share
        + (counts.hasBranches
            ? ", with " + sum(event -> event.counted.seen) + " runs from branch to branch."
            : ". They have no branch stacks, which make a better profile: record -b.");
  }
}
