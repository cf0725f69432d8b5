package dev.unspool.view.flame;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Json;
import dev.unspool.base.PairIndex;
import dev.unspool.base.Text;
import dev.unspool.process.Task;
import dev.unspool.profile.Profile;
import dev.unspool.profile.ThreadNames;
import dev.unspool.profile.ThreadStates;
import dev.unspool.profile.ThreadStates.Life;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the tasks of a page: a thread is one task for each name that it has had. Each has the ids
 * by which the page chooses its thread and its process. Where ids are not known, as in a merged
 * profile, a thread goes by its name and each machine counts as one process.
 */
final class PageTasks {
  /** Stands before a name that serves as an id. */
  private static final String NO_ID = "-";

  private final PairIndex numbers = new PairIndex();
  private final List<Task> tasks = new ArrayList<>();
  private final ThreadStates states;
  private final ThreadNames names;

  /** Tells apart the threads to which the kernel has given one id. */
  private final Map<Life, String> suffixes = new HashMap<>();

  PageTasks(Profile profile, ThreadStates states) {
    this.states = states;
    names = new ThreadNames(profile);
    IntIntHashMap uses = new IntIntHashMap();
    for (Life life : states.threads()) {
      int use = uses.addTo(life.task().tid(), 1);
      if (use > 1 && life.start() > states.start()) {
        suffixes.put(life, "#" + use);
      }
    }
  }

  int number(Task task) {
    int number = numbers.intern(task.number(), 0);
    if (number == tasks.size()) {
      tasks.add(task);
    }
    return number;
  }

  /** Writes a member. The greater a task's "order", the later it got its name. */
  void write(Json json) {
    boolean hasHosts = false;
    for (Task task : tasks) {
      hasHosts |= !task.host().equals(tasks.getFirst().host());
    }
    json.array("tasks");
    for (Task task : tasks) {
      Life life = states.lifeOf(task);
      String name = Text.printable(task.comm());
      String host = hasHosts ? Text.printable(task.host()) : "";
      String onHost = host.isEmpty() ? "" : "@" + host;
      json.object().member("order", task.number()).object("thread").member("name", name);
      json.member("id", (task.tid() < 0 ? NO_ID + name : task.tid() + suffixOf(life)) + onHost);
      json.end().object("process");
      if (task.pid() < 0) {
        json.member("name", host).member("id", NO_ID + host);
      } else {
        json.member("name", Text.printable(processOf(task, life).comm()));
        json.member("id", task.pid() + suffixOf(life == null ? null : life.process()) + onHost);
      }
      json.end();
      if (life != null && !life.commandLine().isEmpty()) {
        json.member("command", Text.printable(life.commandLine()));
      }
      json.end();
    }
    json.end();
  }

  private String suffixOf(@Nullable Life life) {
    return suffixes.getOrDefault(life, "");
  }

  /** The main thread, under the name that it had when this task began. */
  private Task processOf(Task task, @Nullable Life life) {
    if (task.tid() == task.pid()) {
      return task;
    } else if (life == null) {
      return names.process(task);
    }
    long since = 0;
    for (ThreadStates.Name name : life.names()) {
      since = name.task().number() == task.number() ? name.since() : since;
    }
    List<ThreadStates.Name> ofMain = life.process().names();
    Task main = ofMain.getFirst().task();
    for (ThreadStates.Name name : ofMain) {
      main = name.since() <= since ? name.task() : main;
    }
    return main;
  }
}
