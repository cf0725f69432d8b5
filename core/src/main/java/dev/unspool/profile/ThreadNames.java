package dev.unspool.profile;

import dev.unspool.process.Task;
import java.util.HashMap;
import java.util.Map;

/** What the threads and processes of a profile are called, since they may rename themselves. */
public final class ThreadNames {
  private final Map<String, Task> threads = new HashMap<>();
  private final Map<String, Task> processes = new HashMap<>();

  public ThreadNames(Profile profile) {
    for (Profile.Labels labels : profile.allLabels()) {
      Task task = labels.task();
      if (threads.merge(threadOf(task), task, (a, b) -> a.number() < b.number() ? b : a).number()
              == task.number()
          && (task.tid() == task.pid() || !processes.containsKey(processOf(task)))) {
        processes.put(processOf(task), task);
      }
    }
  }

  /** The same thread under its last name. One without an id has only its name. */
  public Task thread(Task task) {
    return threads.getOrDefault(threadOf(task), task);
  }

  /** A process goes by its main thread, if that has samples. */
  public Task process(Task task) {
    return processes.getOrDefault(processOf(task), task);
  }

  private static String threadOf(Task task) {
    return processOf(task) + "\0" + task.tid();
  }

  private static String processOf(Task task) {
    return task.host() + "\0" + task.pid() + (task.tid() < 0 ? "\0" + task.comm() : "");
  }
}
