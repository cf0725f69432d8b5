package dev.unspool.fdo.count;

import dev.unspool.base.Failure;
import dev.unspool.elf.Binary;
import dev.unspool.fdo.program.AddressResolver;
import dev.unspool.fdo.program.Program;
import dev.unspool.fdo.program.ProgramIdentity;
import dev.unspool.profile.Aggregate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Gathers what any number of inputs say of one program. Their order makes no difference. */
public final class ProgramCounts {
  public final Program program;

  /** Why an input, or a part of it, counts for nothing. */
  private final List<String> remarks = new ArrayList<>();

  private final Map<String, EventCounts> events = new TreeMap<>();
  private final CallingContexts contexts = new CallingContexts();

  public ProgramCounts(Program program) {
    this.program = program;
  }

  /** Stacks give contexts only to a program that has pseudo-probes. */
  public void add(Aggregate input, ProgramIdentity identity) {
    AddressResolver resolver = new AddressResolver(program, input, identity.same);
    InputCounter counter =
        new InputCounter(input, resolver, events, program.hasPseudoProbes() ? contexts : null);
    counter.count();
    for (Binary build : identity.otherBuilds) {
      remarks.add(InputDiagnostics.otherBuild(input, build, program));
    }
    if (counter.hasRanges()) {
      return;
    } else if (counter.hasSamples() && !input.branches().isEmpty()) {
      remarks.add(InputDiagnostics.gaps(input));
    } else if (!counter.hasSamples() && identity.otherBuilds.isEmpty()) {
      remarks.add(InputDiagnostics.noSamples(input, program));
    }
  }

  /** Fails if there are no counts, or false ones. */
  public QualityCheck finish() {
    EventSelection selection = new EventSelection(events.values());
    if (selection.chosen.isEmpty()) {
      throw new Failure("no profile: " + String.join("\n", remarks));
    }
    List<String> all = new ArrayList<>(remarks);
    all.addAll(selection.remarks);
    return new QualityCheck(program, selection.chosen, new Counts(selection.chosen, contexts), all);
  }
}
