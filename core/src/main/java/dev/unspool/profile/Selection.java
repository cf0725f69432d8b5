package dev.unspool.profile;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.process.Task;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Chooses samples by what can be told without their stacks. An empty set lets everything pass.
 *
 * @param time as {@link TimeRanges} takes it
 */
public record Selection(
    List<String> events,
    Set<String> hosts,
    Set<String> comms,
    BitSet pids,
    BitSet tids,
    BitSet cpus,
    @Nullable String time) {
  public static final Selection ALL =
      new Selection(List.of(), Set.of(), Set.of(), new BitSet(), new BitSet(), new BitSet(), null);

  /** This choice of hosts, CPUs and time, for every event and thread. */
  public Selection ofAllThreads() {
    return new Selection(ALL.events, hosts, ALL.comms, ALL.pids, ALL.tids, cpus, time);
  }

  public SampleFilter filter(Header header) {
    if (choosesAll()) {
      return SampleFilter.ALL;
    } else if (!cpus.isEmpty() && header.events().all().stream().noneMatch(Selection::hasCpu)) {
      throw noCpus();
    }
    BitSet chosen = eventsOf(header);
    TimeRanges ranges = time == null ? null : TimeRanges.of(time, header);
    return sample ->
        chosen.get(sample.event().index())
            && accepts(sample.task(), sample.fields().cpu())
            && (ranges == null || ranges.holds(sample.fields().time()));
  }

  /** The same choice among samples that have been added up already. */
  public Profile of(Header header, Profile all) {
    if (choosesAll()) {
      return all;
    } else if (!cpus.isEmpty() && all.allLabels().stream().allMatch(labels -> labels.cpu() < 0)) {
      throw noCpus();
    }
    BitSet chosen = eventsOf(header);
    Profile timed = time == null ? all : all.within(TimeRanges.of(time, all.timeline()));
    return timed.only(
        row -> {
          Profile.Labels labels = timed.labels(row);
          return chosen.get(labels.event().index()) && accepts(labels.task(), labels.cpu());
        });
  }

  /** The same for branches, which once they are added up know only their event. */
  public BranchCounts of(Header header, BranchCounts all) {
    if (choosesAll() || all.branchRows() == 0) {
      return all;
    } else if (!choosesByEventAlone()) {
      throw new Failure("a merged profile's branches can be chosen by their event alone");
    }
    BitSet chosen = eventsOf(header);
    BranchCounts some = all.blank();
    some.addAll(all, event -> chosen.get(event) ? event : -1, frame -> frame);
    return some;
  }

  private boolean choosesAll() {
    return events.isEmpty() && choosesByEventAlone();
  }

  private boolean choosesByEventAlone() {
    return hosts.isEmpty()
        && comms.isEmpty()
        && pids.isEmpty()
        && tids.isEmpty()
        && cpus.isEmpty()
        && time == null;
  }

  private BitSet eventsOf(Header header) {
    BitSet chosen = new BitSet();
    for (Event event : header.events().named(events)) {
      chosen.set(event.index());
    }
    return chosen;
  }

  private boolean accepts(Task task, int cpu) {
    return allows(hosts, task.host())
        && allows(comms, task.comm())
        && allows(pids, task.pid())
        && allows(tids, task.tid())
        && allows(cpus, cpu);
  }

  public static boolean allows(BitSet chosen, int id) {
    return chosen.isEmpty() || (id >= 0 && chosen.get(id));
  }

  public static boolean allows(Set<String> chosen, String value) {
    return chosen.isEmpty() || chosen.contains(value);
  }

  private static boolean hasCpu(Event event) {
    return event.has(SampleType.CPU);
  }

  private static Failure noCpus() {
    return new Failure("--cpu: the samples do not name their CPU; record with --sample-cpu");
  }
}
