package dev.unspool.fdo;

import dev.unspool.elf.Binary;
import dev.unspool.fdo.Counts.Kind;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Locale;

/** Gathers what any number of inputs say of one program. Their order makes no difference. */
public final class ProgramCounts {
  final Program program;

  /** Why an input, or a part of it, counts for nothing. */
  final List<String> remarks = new ArrayList<>();

  private final boolean ignoresBuildId;
  private final Counts branches = new Counts(Kind.BRANCHES);
  private final Counts time = new Counts(Kind.TIME);
  private final Counts other = new Counts(Kind.OTHER);
  private final List<String> plainInputs = new ArrayList<>();

  public ProgramCounts(Program program, boolean ignoresBuildId) {
    this.program = program;
    this.ignoresBuildId = ignoresBuildId;
  }

  public void add(Aggregate input) {
    ProgramIdentity identity = new ProgramIdentity(program, input, ignoresBuildId);
    AddressResolver resolver = new AddressResolver(program, input, identity.same);
    BitSet gapless = addRanges(input.branches(), resolver);
    addBranches(input.branches(), gapless, resolver);
    long samples = addSamples(input, gapless, resolver);
    for (Binary build : identity.otherBuilds) {
      remarks.add(InputDiagnostics.otherBuild(input, build, program));
    }
    if (gapless.isEmpty() && samples > 0) {
      plainInputs.add(input.title());
      if (input.branches().branchRows() > 0) {
        remarks.add(InputDiagnostics.gaps(input));
      }
    } else if (gapless.isEmpty() && identity.otherBuilds.isEmpty()) {
      remarks.add(InputDiagnostics.noSamples(input, program));
    }
  }

  /** The best kind that there is any of. Counts of different kinds cannot be added. */
  Counts best() {
    return !branches.isEmpty() ? branches : !time.isEmpty() ? time : other;
  }

  /** The inputs whose samples give way to the branch stacks of others. */
  List<String> passedOver() {
    return branches.isEmpty() ? List.of() : plainInputs;
  }

  /** Gives the events that have ranges in the program. */
  private BitSet addRanges(BranchCounts counts, AddressResolver resolver) {
    BitSet events = new BitSet();
    for (int row = 0; row < counts.rangeRows(); row++) {
      if (!resolver.isInProgram(counts.first(row)) || !resolver.isInProgram(counts.last(row))) {
        continue;
      }
      events.set(counts.rangeEvent(row));
      ProgramAddress first = resolver.place(counts.first(row));
      ProgramAddress last = resolver.place(counts.last(row));
      if (first == null || last == null) {
        branches.unnamed += counts.runs(row);
      } else if (isPossible(first, last, resolver.isPatched(counts.first(row)))) {
        branches.add(first.function(), first.index(), last.index(), counts.runs(row));
      } else {
        branches.impossible += counts.runs(row);
      }
    }
    return events;
  }

  private static boolean isPossible(ProgramAddress first, ProgramAddress last, boolean isPatched) {
    return first.isBeside(last)
        && first.index() <= last.index()
        && (isPatched
            || (first.isAligned()
                && last.canBranch()
                && first.function().runsStraight(first.index(), last.index())));
  }

  private void addBranches(BranchCounts counts, BitSet events, AddressResolver resolver) {
    for (int row = 0; row < counts.branchRows(); row++) {
      if (!events.get(counts.branchEvent(row))) {
        continue;
      }
      ProgramAddress from = resolver.place(counts.from(row));
      ProgramAddress to = resolver.place(counts.to(row));
      boolean isInterrupt =
          from != null && !from.canBranch() && !resolver.isPatched(counts.from(row));
      if (isInterrupt || (to == null ? from == null : !to.isAligned())) {
        continue;
      }
      branches.branches.add(
          new Counts.Branch(from, to, counts.taken(row), counts.mispredicted(row)));
      if (from != null && to != null && from.isBeside(to) && !followsCall(to)) {
        to.function().startBlock(to.index());
      }
    }
  }

  private static boolean followsCall(ProgramAddress place) {
    return place.index() > 0 && place.function().isCall(place.index() - 1);
  }

  /** Gives the number of them in the program. */
  private long addSamples(Aggregate input, BitSet gapless, AddressResolver resolver) {
    Profile profile = input.profile();
    long inProgram = 0;
    for (int row = 0; row < profile.rowCount(); row++) {
      Metric event = profile.labels(row).metric();
      if (event.isOffCpu()) {
        continue;
      }
      boolean hasRanges = gapless.get(event.index());
      Counts counts = hasRanges ? branches : followsExecution(event) ? time : other;
      int leaf = profile.leaf(row);
      long samples = profile.samples(row);
      counts.events.add(event.name());
      counts.samples += samples;
      if (!resolver.isInProgram(leaf)) {
        counts.elsewhere.merge(input.frames().binary(leaf).shortName(), samples, Long::sum);
        continue;
      }
      inProgram += samples;
      counts.samplesInProgram += samples;
      if (hasRanges) {
        continue;
      }
      ProgramAddress place = resolver.place(leaf);
      if (place == null) {
        counts.unnamed += samples;
      } else if (place.isAligned() || resolver.isPatched(leaf)) {
        counts.add(place.function(), place.index(), place.index(), samples);
      } else {
        counts.impossible += samples;
      }
    }
    return inProgram;
  }

  /** By its name, which is all that a merged profile keeps of an event. */
  private static boolean followsExecution(Metric event) {
    String name = event.name().toLowerCase(Locale.ROOT);
    return event.isTime()
        || name.contains("cycles")
        || name.contains("clk")
        || name.contains("inst");
  }
}
