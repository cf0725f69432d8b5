package dev.unspool.fdo;

import static dev.unspool.base.Figures.percent;

import dev.unspool.base.Failure;
import dev.unspool.fdo.bolt.BoltFormat;
import dev.unspool.fdo.count.Counts;
import dev.unspool.fdo.count.ProgramCounts;
import dev.unspool.fdo.count.QualityCheck;
import dev.unspool.fdo.gcc.AfdoWriter;
import dev.unspool.fdo.gcc.CountFloor;
import dev.unspool.fdo.gcc.GccRelease;
import dev.unspool.fdo.llvm.LlvmProfile;
import dev.unspool.fdo.program.Program;
import dev.unspool.fdo.program.ProgramIdentity;
import dev.unspool.fdo.source.Coverage;
import dev.unspool.fdo.source.SourceProfile;
import dev.unspool.profile.Aggregate;
import java.nio.ByteBuffer;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Takes any number of inputs, and makes one binary's profile of them. */
public final class ProfileGenerator {
  private static final String DEBUG_ADVICE =
      "Build with -g (clang: -g -fdebug-info-for-profiling, where -gline-tables-only may stand for"
          + " -g),\nand keep any .dwo, .dwp and debug files in reach (--debug-dir).";

  private final String binary;
  private final boolean ignoresBuildId;
  private @Nullable ProgramCounts counts;

  /** {@code binary} is a file, or if there is none, the name of a binary of the first input. */
  public ProfileGenerator(String binary, boolean ignoresBuildId) {
    this.binary = binary;
    this.ignoresBuildId = ignoresBuildId;
  }

  /** False if the inputs need not be unwound. */
  public boolean usesStacks() {
    return counts == null ? Program.mayHavePseudoProbes(binary) : program().hasPseudoProbes();
  }

  public void add(Aggregate input) {
    if (counts == null) {
      counts = new ProgramCounts(Program.open(binary, input));
    }
    counts.add(input, new ProgramIdentity(counts.program, input, ignoresBuildId));
  }

  private Program program() {
    return Objects.requireNonNull(counts).program;
  }

  private QualityCheck finish() {
    return Objects.requireNonNull(counts).finish();
  }

  public CompilerProfile forLlvm() {
    QualityCheck quality = finish();
    LlvmProfile profile = new LlvmProfile(program(), quality.counts);
    if (!program().hasPseudoProbes()) {
      judgeLines(profile.coverage, quality);
    } else {
      judge(
          profile.coverage,
          quality,
          "pseudo-probes",
          "Build all of it with -fpseudo-probe-for-profiling, and do not strip it.");
      if (quality.counts.contexts.size() == 0) {
        quality.warnings.add("there are no stacks, which would give calling contexts: record -g.");
      }
    }
    return of(
        profile.content, profile.isText(), "LLVM" + profile.form(), profile.functions, quality);
  }

  /** {@code number} is GCC's major version, or 0 for the one that built the program. */
  public CompilerProfile forGcc(int number) {
    QualityCheck quality = finish();
    GccRelease release =
        new GccRelease(
            number != 0 ? number : GccRelease.newestIn(program().file().bytes(".comment")));
    SourceProfile source = new SourceProfile(program(), quality.counts, release);
    judgeLines(source.coverage, quality);
    if (release.number() == 0) {
      throw new Failure(
          binary + " does not say which GCC built it; name one, as in --gcc-version 12");
    }
    source.functions.values().forEach(CountFloor::raise);
    byte[] bytes = AfdoWriter.write(release, source.functions.values());
    return of(bytes, false, "GCC " + release.number(), source.functions.size(), quality);
  }

  public CompilerProfile forBolt() {
    BoltFormat format = new BoltFormat(program());
    QualityCheck quality = finish();
    Counts chosen = quality.counts;
    if (!chosen.hasBranches) {
      quality.warnings.add("give llvm-bolt -lite=0, or it may pass over plain samples in silence.");
    }
    String reader = format.isForOriginal() ? "BOLT and the original program" : "BOLT";
    return of(format.encode(chosen), true, reader, chosen.bodies().size(), quality);
  }

  private void judgeLines(Coverage coverage, QualityCheck quality) {
    String unreadable = program().debugWarning();
    if (unreadable != null) {
      quality.complain(coverage.described == 0, unreadable + ".");
    }
    if (!program().hasDwarf()) {
      quality.complain(true, binary + " has no debug information.\n" + DEBUG_ADVICE);
    }
    judge(coverage, quality, "debug information on its function", DEBUG_ADVICE);
  }

  private void judge(Coverage coverage, QualityCheck quality, String need, String advice) {
    long all = coverage.described + coverage.undescribed;
    if (all == 0) {
      quality.complain(true, "of " + binary + ", only the stubs of its PLT were seen to run.");
    } else if (coverage.undescribed > all / 10) {
      quality.complain(
          coverage.described == 0,
          percent(coverage.undescribed, all)
              + " of what ran in "
              + binary
              + " has no "
              + need
              + " (most of it in "
              + coverage.mostUndescribed
              + ").\n"
              + advice);
    }
  }

  private static CompilerProfile of(
      byte[] bytes, boolean isText, String reader, int functions, QualityCheck quality) {
    return new CompilerProfile(
        ByteBuffer.wrap(bytes), isText, reader, functions, quality.basis(), quality.warnings);
  }
}
