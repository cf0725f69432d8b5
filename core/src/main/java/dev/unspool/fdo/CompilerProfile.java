package dev.unspool.fdo;

import dev.unspool.base.Failure;
import java.nio.ByteBuffer;
import java.util.List;

/**
 * A finished profile.
 *
 * @param reader the tool that it is for, as in {@code GCC 12}
 * @param basis says which share of the samples it stands on
 */
public record CompilerProfile(
    ByteBuffer content, String reader, int functions, String basis, List<String> warnings) {
  public static CompilerProfile forLlvm(ProgramCounts evidence) {
    QualityCheck quality = new QualityCheck(evidence);
    LlvmFormat format = new LlvmFormat(evidence.program);
    SourceProfile source = new SourceProfile(evidence.program, evidence.best(), format);
    quality.judge(source);
    return of(format.encode(source.functions.values()), "LLVM", source.functions.size(), quality);
  }

  /** {@code release} is GCC's major version, or 0 for the one that built the program. */
  public static CompilerProfile forGcc(ProgramCounts evidence, int release) {
    QualityCheck quality = new QualityCheck(evidence);
    int chosen = release != 0 ? release : GccFormat.releaseOf(evidence.program);
    GccFormat format = new GccFormat(chosen);
    SourceProfile source = new SourceProfile(evidence.program, evidence.best(), format);
    quality.judge(source);
    if (chosen == 0) {
      throw new Failure(
          evidence.program.name
              + " does not say which GCC built it; name one, as in --gcc-version 12");
    }
    byte[] bytes = format.encode(source.functions.values());
    return of(bytes, "GCC " + chosen, source.functions.size(), quality);
  }

  public static CompilerProfile forBolt(ProgramCounts evidence) {
    QualityCheck quality = new QualityCheck(evidence);
    byte[] bytes = new BoltFormat(evidence.program).encode(evidence.best());
    if (evidence.best().kind != Counts.Kind.BRANCHES) {
      quality.warnings.add("give llvm-bolt -lite=0, or it may pass over plain samples in silence.");
    }
    return of(bytes, "BOLT", evidence.best().bodies().size(), quality);
  }

  private static CompilerProfile of(
      byte[] bytes, String reader, int functions, QualityCheck quality) {
    return new CompilerProfile(
        ByteBuffer.wrap(bytes), reader, functions, quality.basis(), quality.warnings);
  }
}
