package dev.unspool.fdo.count;

import dev.unspool.base.Figures;
import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Image;
import dev.unspool.fdo.program.Program;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Profile;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Says why an input adds nothing to the profile. */
final class InputDiagnostics {
  private static final int MOST_BINARIES = 3;

  private InputDiagnostics() {}

  static String otherBuild(Aggregate input, Binary recorded, Program program) {
    BuildId own = program.file().buildId();
    Image kept = recorded.image();
    Path path = kept == null ? null : kept.file().path();
    return input.title()
        + " has samples of another build of "
        + recorded.shortName()
        + ": its build id is "
        + recorded.buildId()
        + ", and "
        + program.name
        + " has "
        + (own == null ? "none" : own)
        + ".\n"
        + (path == null ? "Name the recorded build" : "Use --binary " + Text.name(path))
        + ", or if the code is the same, --ignore-build-id.";
  }

  static String gaps(Aggregate input) {
    return "the branch stacks of "
        + input.title()
        + " do not show which code ran, so only its sampled addresses count.\n"
        + "Record every kind of branch (-b), and at least two in each sample.";
  }

  static String noSamples(Aggregate input, Program program) {
    Profile profile = input.profile();
    Map<String, Long> binaries = new TreeMap<>();
    long samples = 0;
    for (int row = 0; row < profile.rowCount(); row++) {
      if (!profile.labels(row).metric().isOffCpu()) {
        binaries.merge(
            input.frames().binary(profile.leaf(row)).shortName(), profile.samples(row), Long::sum);
        samples += profile.samples(row);
      }
    }
    if (samples == 0) {
      return input.title() + " has no samples of running code, or the filters leave none.";
    }
    return "none of the "
        + samples
        + " samples of "
        + input.title()
        + " fell in "
        + program.name
        + ". They are in "
        + largest(binaries, samples)
        + ".";
  }

  /** As in {@code libc.so.6 (60.0%), ld.so (5.0%)}. */
  static String largest(Map<String, Long> binaries, long samples) {
    List<Map.Entry<String, Long>> entries = new ArrayList<>(binaries.entrySet());
    entries.sort(Map.Entry.<String, Long>comparingByValue().reversed());
    List<String> shares = new ArrayList<>();
    for (Map.Entry<String, Long> entry :
        entries.subList(0, Math.min(MOST_BINARIES, entries.size()))) {
      shares.add(entry.getKey() + " (" + Figures.percent(entry.getValue(), samples) + ")");
    }
    return String.join(", ", shares);
  }
}
