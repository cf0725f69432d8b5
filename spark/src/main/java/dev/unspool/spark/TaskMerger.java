package dev.unspool.spark;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.elf.FileProblem;
import dev.unspool.exchange.pprof.PprofWriter;
import dev.unspool.input.InputMerger;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.MissingFiles;
import dev.unspool.symbol.demangle.Demangler;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** The local merge within one task: of inputs at the tree's leaves, and of parts further up. */
final class TaskMerger {
  private static final int MOST_MISSING_FILES = 10;

  private final Setup setup;
  private final InputMerger fleet;
  private final List<String> faults = new ArrayList<>();
  private final Set<String> warnings = Collections.synchronizedSet(new TreeSet<>());
  private boolean isEmpty = true;

  TaskMerger(Setup setup, boolean withNames) throws IOException {
    this.setup = setup;
    fleet = new InputMerger(setup.places(warnings::add), setup.stacks(), withNames);
  }

  /** Why inputs have been skipped so far. */
  List<String> faults() {
    return faults;
  }

  void add(HadoopInput source) throws IOException {
    ExecutorState.startInput();
    InputMerger.Outcome outcome;
    try {
      outcome = source.read(setup.hadoop(), path -> add(path, source.name()));
    } catch (Failure unfetched) {
      outcome = new InputMerger.Outcome(unfetched.message(), List.of());
    }
    warnings.addAll(outcome.warnings());
    if (outcome.fault() != null) {
      faults.add(outcome.fault());
    } else {
      isEmpty = false;
    }
  }

  /** What the fleet throws may have left an input half added, so it must end the task. */
  private InputMerger.Outcome add(String path, String title) {
    try {
      return fleet.add(path, title);
    } catch (RuntimeException problem) {
      throw new IllegalStateException("cannot add " + title + ": " + problem.getMessage(), problem);
    }
  }

  void add(PartialProfile part) throws IOException {
    ExecutorState.startInput();
    faults.addAll(part.faults());
    warnings.addAll(part.warnings());
    if (part.profile().length == 0) {
      return;
    }
    Path file = Files.createTempFile(ExecutorState.scratch(), "part", ".pb.gz");
    try {
      Files.write(file, part.profile());
      String fault = fleet.add(Text.name(file), "a partial result").fault();
      if (fault != null) {
        throw new IOException(fault);
      }
      isEmpty = false;
    } finally {
      Files.delete(file);
    }
  }

  /** {@code tellsMissing}: warn of the binaries that frames without names are in. */
  PartialProfile result(boolean tellsMissing) throws IOException {
    if (isEmpty) {
      return new PartialProfile(new byte[0], 0, 0, faults, List.copyOf(warnings));
    }
    Aggregate sum = fleet.result("");
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    PprofWriter.write(sum, Demangler.Form.NAME, bytes);
    List<String> missing = tellsMissing ? missingFiles(sum) : List.of();
    List<String> all = new ArrayList<>(warnings);
    all.addAll(missing);
    return new PartialProfile(
        bytes.toByteArray(), sum.health().total().samples(), sum.profile().rowCount(), faults, all);
  }

  private static List<String> missingFiles(Aggregate sum) {
    List<MissingFiles.Missing> missing = MissingFiles.sought(sum).list();
    List<String> lines = new ArrayList<>();
    for (var one : missing.subList(0, Math.min(missing.size(), MOST_MISSING_FILES))) {
      Binary binary = one.binary();
      lines.add(
          one.samples()
              + " samples have frames in "
              + (binary.problem() == FileProblem.ABSENT
                  ? "a missing file"
                  : "a file that " + binary.problem().text())
              + ": "
              + binary.name()
              + (binary.buildId() == null ? ", no build id" : ", build id " + binary.buildId()));
    }
    if (missing.size() > lines.size()) {
      lines.add(missing.size() - lines.size() + " more files are lacking, with fewer samples");
    }
    return lines;
  }
}
