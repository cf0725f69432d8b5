package dev.unspool.profile;

import dev.unspool.base.Failure;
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

  public Selection ofEvents(List<String> names) {
    return new Selection(names, hosts, comms, pids, tids, cpus, time);
  }

  /** The choice among samples that have been added up already. */
  public Profile of(List<Metric> metrics, Profile all) {
    if (choosesAll()) {
      return all;
    }
    requireCpus(all.allLabels().stream().anyMatch(labels -> labels.cpu() >= 0));
    BitSet chosen = among(metrics);
    Profile timed = time == null ? all : all.within(TimeRanges.of(time, all.timeline()));
    return timed.only(
        row -> {
          Profile.Labels labels = timed.labels(row);
          return chosen.get(labels.metric().index()) && accepts(labels.task(), labels.cpu());
        });
  }

  /** The same for branches, which once they are added up know only their event. */
  public BranchCounts of(List<Metric> metrics, BranchCounts all) {
    if (choosesAll() || all.isEmpty()) {
      return all;
    } else if (!choosesByEventAlone()) {
      throw new Failure("a merged profile's branches can be chosen by their event alone");
    }
    BitSet chosen = among(metrics);
    BranchCounts some = new BranchCounts();
    some.addAll(all, event -> chosen.get(event) ? event : -1, frame -> frame);
    return some;
  }

  public boolean choosesAll() {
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

  /** The indexes of the chosen ones. */
  public BitSet among(List<Metric> metrics) {
    BitSet chosen = new BitSet();
    for (Metric metric : Metric.named(metrics, events)) {
      chosen.set(metric.index());
    }
    return chosen;
  }

  public boolean accepts(Task task, int cpu) {
    return acceptsThread(task) && allows(cpus, cpu);
  }

  public boolean acceptsThread(Task task) {
    return allows(hosts, task.host())
        && allows(comms, task.comm())
        && allows(pids, task.pid())
        && allows(tids, task.tid());
  }

  public static boolean allows(BitSet chosen, int id) {
    return chosen.isEmpty() || (id >= 0 && chosen.get(id));
  }

  public static boolean allows(Set<String> chosen, String value) {
    return chosen.isEmpty() || chosen.contains(value);
  }

  /** Fails if it chooses by CPU, and those are not known. */
  public void requireCpus(boolean areKnown) {
    if (!cpus.isEmpty() && !areKnown) {
      throw new Failure("--cpu: the samples do not name their CPU; record with --sample-cpu");
    }
  }
}
