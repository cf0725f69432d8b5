package dev.unspool.spark;

import dev.unspool.base.Failure;
import java.util.ArrayList;
import java.util.List;
import org.apache.spark.sql.connector.read.InputPartition;

/** The inputs of one task. */
record TaskInputs(List<HadoopInput> sources) implements InputPartition {
  /** Asks {@link #of} to choose the number of tasks. */
  static final int ANY = 0;

  /** A task reads the debug information of its binaries anew, so it should not be too short. */
  private static final long BYTES_PER_TASK = 512 << 20;

  private static final long COST_OF_OPENING = 1 << 20;

  /** Neighbours stay together: they tend to be of one host or service, and to share stacks. */
  static List<TaskInputs> of(List<HadoopInput> sources, int tasks, int cores) {
    long left = sources.stream().mapToLong(TaskInputs::cost).sum();
    long wanted = tasks != ANY ? tasks : Math.max(cores, Math.ceilDiv(left, BYTES_PER_TASK));
    List<TaskInputs> shares = new ArrayList<>();
    for (int next = 0; next < sources.size(); wanted--) {
      int first = next;
      long taken = 0;
      do {
        taken += cost(sources.get(next++));
      } while (sources.size() - next >= wanted
          && taken + cost(sources.get(next)) / 2 <= left / wanted);
      left -= taken;
      shares.add(new TaskInputs(List.copyOf(sources.subList(first, next))));
    }
    return shares;
  }

  /** The number of tasks that the user gives with an option. */
  static int count(String option, String value) {
    if (!value.matches("[1-9]\\d{0,8}")) {
      throw new Failure(option + " " + value + ": a number from 1 on is due");
    }
    return Integer.parseInt(value);
  }

  private static long cost(HadoopInput source) {
    return source.size() + COST_OF_OPENING;
  }
}
