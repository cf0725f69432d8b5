package dev.unspool.fdo;

import static dev.unspool.base.Figures.percent;

import dev.unspool.base.Failure;
import java.util.ArrayList;
import java.util.List;

/** Judges a profile. One that is empty or false fails, and a thin one gets warnings. */
final class QualityCheck {
  private static final int FEW_SAMPLES = 200;

  /** A block that was seen less often than this may as well have been missed. */
  private static final int FEW_HITS = 10;

  private static final String DEBUG_ADVICE =
      "Build with -g (clang: -g -fdebug-info-for-profiling, where -gline-tables-only may stand for"
          + " -g),\nand keep any .dwo, .dwp and debug files in reach (--debug-dir).";

  final List<String> warnings = new ArrayList<>();

  private final Program program;
  private final Counts counts;

  QualityCheck(ProgramCounts evidence) {
    program = evidence.program;
    counts = evidence.best();
    if (counts.isEmpty()) {
      throw new Failure("no profile: " + String.join("\n", evidence.remarks));
    }
    warnings.addAll(evidence.remarks);
    for (String input : evidence.passedOver()) {
      warnings.add(input + " is not used: its plain samples cannot be added to branch stacks.");
    }
    judgeFit();
    if (counts.kind == Counts.Kind.OTHER) {
      warnings.add(
          "the compiler will take "
              + String.join(", ", counts.events)
              + " for how often code runs. Branch stacks, cycles or cpu-clock show that better.");
    }
    judgeDensity();
  }

  private void judgeFit() {
    long all = counts.counted + counts.unnamed + counts.impossible;
    String unit =
        counts.kind == Counts.Kind.BRANCHES ? " of the branch records in " : " of the samples in ";
    if (counts.impossible > all / 10) {
      complain(
          counts.impossible > all / 3,
          percent(counts.impossible, all)
              + unit
              + program.name
              + " do not fit its instructions. Was another build recorded?\n"
              + "Link with -Wl,--build-id, so that builds can be told apart.");
    }
    if (counts.unnamed > all / 10) {
      complain(
          counts.counted == 0,
          percent(counts.unnamed, all)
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
        long sightings = counts.kind == Counts.Kind.BRANCHES ? hits / (end - first) : hits;
        all += hits;
        rare += sightings < FEW_HITS ? hits : 0;
      }
    }
    String advice = ". Record for longer or at a higher rate, or give several recordings.";
    if (counts.samplesInProgram < FEW_SAMPLES) {
      warnings.add(
          "the profile is thin: it rests on " + counts.samplesInProgram + " samples" + advice);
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

  void judge(SourceProfile source) {
    long all = source.described + source.undescribed;
    String unreadable = program.image.debugWarning();
    if (unreadable != null) {
      complain(source.functions.isEmpty(), unreadable + ".");
    }
    if (!program.hasDwarf()) {
      complain(true, program.name + " has no debug information.\n" + DEBUG_ADVICE);
    } else if (all == 0) {
      complain(true, "of " + program.name + ", only the stubs of its PLT were seen to run.");
    } else if (source.undescribed > all / 10) {
      complain(
          source.functions.isEmpty(),
          percent(source.undescribed, all)
              + " of what ran in "
              + program.name
              + " has no debug information on its function (most of it in "
              + source.mostUndescribed
              + ").\n"
              + DEBUG_ADVICE);
    }
  }

  private void complain(boolean isFatal, String message) {
    if (isFatal) {
      throw new Failure("no profile: " + message);
    }
    warnings.add(message);
  }

  /** What the profile was made from. */
  String basis() {
    String share =
        percent(counts.samplesInProgram, counts.samples)
            + " of "
            + counts.samples
            + " samples ("
            + String.join(", ", counts.events)
            + ") fell in "
            + program.name;
    if (counts.samplesInProgram < counts.samples / 2) {
      share += "; others in " + InputDiagnostics.largest(counts.elsewhere, counts.samples);
    }
    return share
        + (counts.kind == Counts.Kind.BRANCHES
            ? ", with " + counts.counted + " runs from branch to branch."
            : ". They have no branch stacks, which make a better profile: record -b.");
  }
}
