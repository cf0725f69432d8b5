package dev.unspool.spark;

import dev.unspool.base.Failure;
import java.io.IOException;
import java.io.Serializable;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.apache.spark.HashPartitioner;
import org.apache.spark.TaskContext;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.util.CollectionAccumulator;
import scala.Tuple2;

/**
 * The merge as a tree of Spark's tasks. Spark's own {@code treeReduce} joins two values at a time,
 * which would read and write the growing sum for each part, and it ends on the driver.
 */
record Reduction(Setup setup, boolean withNames, boolean isStrict) implements Serializable {
  private static final int FAN_IN = 16;
  private static final int WATCH_MILLISECONDS = 100;

  PartialProfile run(JavaSparkContext spark, List<TaskInputs> shares) throws InterruptedException {
    CollectionAccumulator<String> fatal = spark.sc().collectionAccumulator();
    boolean isOneTask = shares.size() == 1;
    JavaRDD<PartialProfile> parts =
        spark.parallelize(shares, shares.size()).map(share -> read(share, fatal, isOneTask));
    while (parts.getNumPartitions() > 1) {
      parts = levelAbove(parts);
    }
    return await(parts.collectAsync(), fatal);
  }

  private PartialProfile read(TaskInputs share, CollectionAccumulator<String> fatal, boolean isRoot)
      throws IOException {
    TaskMerger adder = new TaskMerger(setup, withNames);
    for (HadoopInput source : share.sources()) {
      adder.add(source);
      if (isStrict && !adder.faults().isEmpty()) {
        fatal.add(adder.faults().getFirst()); // an exception would only have the task tried again
        break;
      }
    }
    return adder.result(isRoot && withNames);
  }

  private JavaRDD<PartialProfile> levelAbove(JavaRDD<PartialProfile> parts) {
    int count = Math.ceilDiv(parts.getNumPartitions(), FAN_IN);
    return parts
        .mapToPair(part -> new Tuple2<>(TaskContext.getPartitionId() / FAN_IN, part))
        .partitionBy(new HashPartitioner(count))
        .values()
        .mapPartitions(below -> List.of(sum(below, count == 1)).iterator());
  }

  /** The parts bring all the names that there are to find. */
  private PartialProfile sum(Iterator<PartialProfile> parts, boolean isRoot) throws IOException {
    TaskMerger adder = new TaskMerger(setup, false);
    while (parts.hasNext()) {
      adder.add(parts.next());
    }
    return adder.result(isRoot && withNames);
  }

  private PartialProfile await(
      Future<List<PartialProfile>> job, CollectionAccumulator<String> fatal)
      throws InterruptedException {
    while (fatal.isZero()) {
      try {
        PartialProfile root = job.get(WATCH_MILLISECONDS, TimeUnit.MILLISECONDS).getFirst();
        if (isStrict && !root.faults().isEmpty()) {
          throw new Failure(root.faults().getFirst());
        }
        return root;
      } catch (TimeoutException _) {
        // It is still running.
      } catch (ExecutionException problem) {
        String cause = String.valueOf(problem.getCause());
        throw new Failure("the job failed: " + cause.lines().findFirst().orElse(""));
      }
    }
    job.cancel(true);
    throw new Failure(fatal.value().getFirst());
  }
}
