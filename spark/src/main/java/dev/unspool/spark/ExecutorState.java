package dev.unspool.spark;

import java.nio.file.Path;
import org.apache.spark.SparkEnv;
import org.apache.spark.TaskContext;
import org.apache.spark.TaskKilledException;
import org.apache.spark.util.Utils;

/** What the tasks in one of Spark's JVMs share. */
final class ExecutorState {
  private ExecutorState() {}

  /** A folder that Spark removes when the application ends, even if the executor was killed. */
  static Path scratch() {
    return Path.of(Utils.getLocalDir(SparkEnv.get().conf()));
  }

  /** To be called by a task before each input. */
  static void startInput() {
    TaskContext task = TaskContext.get();
    if (task.isInterrupted()) {
      throw new TaskKilledException("the job no longer needs this task");
    }
  }
}
