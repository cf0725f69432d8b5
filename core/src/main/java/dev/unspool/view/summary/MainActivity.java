package dev.unspool.view.summary;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.OwnFrames;
import dev.unspool.profile.Paths;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.profile.ThreadStates;
import dev.unspool.profile.ThreadStates.Life;
import dev.unspool.profile.Timeline;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the calls under which a process spent most of a stretch. */
final class MainActivity {
  private final Profile profile;
  private final ThreadStates states;
  private final Functions functions;
  private final StackTree tree = new StackTree();
  private final Paths paths;

  MainActivity(Profile profile, ThreadStates states, Functions functions) {
    this.profile = profile;
    this.states = states;
    this.functions = functions;
    paths = new Paths(profile, this::step);
  }

  /** Only the program's own functions, and a recursion once. */
  private int step(int path, int frame) {
    int longer = path;
    for (int function : functions.called(frame)) {
      if (functions.hasSymbol(function) && OwnFrames.isOwn(functions, function)) {
        longer = tree.pushOnce(longer, function);
      }
    }
    return longer;
  }

  /**
   * The longest path that has over half of the weight, the outermost call first. The stretches are
   * all of one process.
   */
  List<String> of(List<Stretch> stretches, Metric metric) {
    TreeMap<Long, Stretch> byStart = new TreeMap<>();
    stretches.forEach(stretch -> byStart.put(stretch.start(), stretch));
    Life process = stretches.getFirst().thread().process();
    Timeline timeline = profile.timeline();
    LongArrayList weights = new LongArrayList();
    long whole = 0;
    for (int i = 0; i < timeline.size(); i++) {
      long time = timeline.end(i);
      Map.Entry<Long, Stretch> around = byStart.floorEntry(time);
      if (around != null
          && time < around.getValue().end()
          && isOf(timeline.row(i), process, metric)) {
        long weight = timeline.start(i) == time ? timeline.period(i) : 0;
        int path = paths.ofStack(StackTree.EMPTY, profile.stack(timeline.row(i)));
        weights.resize(tree.size());
        whole += weight;
        if (path != StackTree.EMPTY) {
          weights.buffer[path] += weight;
        }
      }
    }
    List<String> calls = new ArrayList<>();
    for (int path = weights.size() - 1; path >= 0; path--) { // callees come before their callers
      if (weights.get(path) > whole / 2) {
        for (int function : tree.frames(path)) {
          calls.add(functions.briefName(function));
        }
        break;
      } else if (tree.caller(path) != StackTree.EMPTY) {
        weights.buffer[tree.caller(path)] += weights.get(path);
      }
    }
    return calls;
  }

  private boolean isOf(int row, Life process, Metric metric) {
    Profile.Labels labels = profile.labels(row);
    Life thread = states.lifeOf(labels.task());
    return labels.metric().equals(metric) && thread != null && thread.process().equals(process);
  }
}
