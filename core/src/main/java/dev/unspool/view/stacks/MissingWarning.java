package dev.unspool.view.stacks;

import dev.unspool.base.Figures;
import dev.unspool.elf.Binary;
import dev.unspool.elf.FileProblem;
import dev.unspool.profile.MissingFiles;
import dev.unspool.profile.MissingFiles.Generator;
import dev.unspool.profile.MissingFiles.Missing;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** A few lines on the files that were missing: which, what they cost, and how to supply them. */
public final class MissingWarning {
  private static final int MOST_LISTED = 5;

  private MissingWarning() {}

  /**
   * One message for the absent files, one for those that are there, one for each runtime whose code
   * has no names, and one for each binary with debug information that cannot be read.
   */
  public static List<String> of(MissingFiles missing) {
    List<Missing> files = new ArrayList<>();
    List<Missing> unusable = new ArrayList<>();
    Map<Generator, Long> generated = new LinkedHashMap<>();
    for (Missing one : missing.list()) {
      if (one.binary().kind() == Binary.Kind.JIT) {
        generated.merge(one.generator(), one.samples(), Long::sum);
      } else {
        (one.binary().problem() == FileProblem.ABSENT ? files : unusable).add(one);
      }
    }
    List<String> messages = new ArrayList<>();
    if (!files.isEmpty()) {
      messages.add(ofFiles("a missing file", files, missing.samples()));
    }
    if (!unusable.isEmpty()) {
      messages.add(ofFiles("a file that cannot be used", unusable, missing.samples()));
    }
    for (Map.Entry<Generator, Long> code : generated.entrySet()) {
      messages.add(
          Figures.percent(code.getValue(), missing.samples())
              + " of the samples have frames in generated code without names.\n"
              + remedy(code.getKey()));
    }
    messages.addAll(missing.debugWarnings());
    return messages;
  }

  private static String ofFiles(String what, List<Missing> files, long samples) {
    StringBuilder text =
        new StringBuilder("these shares of the samples have frames in " + what + ":");
    boolean lacksKernel = false;
    boolean lacksOthers = false;
    for (Missing file : files.subList(0, Math.min(files.size(), MOST_LISTED))) {
      Binary binary = file.binary();
      String share = Figures.percent(file.samples(), samples);
      text.append('\n').repeat(' ', "100.0%".length() - share.length()).append(share);
      text.append("  ").append(binary.name().replace('\n', ' '));
      text.append(binary.buildId() == null ? ", no build id" : ", build id " + binary.buildId());
      FileProblem problem = binary.problem();
      text.append(problem == FileProblem.ABSENT ? "" : " (the file there " + problem.text() + ")");
      lacksKernel |= binary.kind() == Binary.Kind.KERNEL;
      lacksOthers |= binary.kind() != Binary.Kind.KERNEL && problem != FileProblem.NOT_ELF;
    }
    if (files.size() > MOST_LISTED) {
      text.append("\nand ").append(files.size() - MOST_LISTED);
      text.append(" more with smaller shares; `unspool buildid-list` has the build ids.");
    }
    if (lacksOthers) {
      text.append("\nGive --debug-dir or --symfs, or run `unspool archive` where the files are.");
    }
    if (lacksKernel) {
      text.append("\nGive --kallsyms or --vmlinux for the kernel.");
    }
    return text.toString();
  }

  private static String remedy(Generator generator) {
    return switch (generator) {
      case JVM -> "Run java with -XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit.";
      case NODE -> "Run node with --perf-basic-prof, or with --perf-prof for lines too.";
      case PYTHON -> "Run python (3.12 or later) with -X perf.";
      case OTHER -> "Have the runtime write /tmp/perf-PID.map or a jitdump.";
    };
  }
}
