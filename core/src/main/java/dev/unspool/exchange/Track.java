package dev.unspool.exchange;

import static dev.unspool.profile.AggregateBuilder.NONE;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.unspool.process.Task;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Timeline;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The samples of one event in one thread, or in the threads that count as one. */
public final class Track {
  private final Profile profile;
  private final Metric metric;
  private final Task task;
  private final String host;
  private final IntArrayList rows = new IntArrayList();
  private final IntArrayList timed = new IntArrayList();
  private long samples;
  private long period;

  private Track(Profile profile, Metric metric, Task task, boolean namesHost) {
    this.profile = profile;
    this.metric = metric;
    this.task = task;
    host = namesHost && !task.host().isEmpty() ? "@" + task.host() : "";
  }

  /** In the order of the events, and for each the heaviest first. */
  public static List<Track> of(Profile profile, ThreadGrouping threads) {
    List<Track> tracks = new ArrayList<>();
    List<Track> ofLabels = new ArrayList<>();
    Map<String, Track> byKey = new HashMap<>();
    Set<String> hosts = new HashSet<>();
    for (Profile.Labels labels : profile.allLabels()) {
      hosts.add(labels.task().host());
    }
    for (Profile.Labels labels : profile.allLabels()) {
      Task task = threads.groupOf(labels.task());
      String key = labels.metric().index() + " " + labelOf(task) + "@" + task.host();
      Track track = byKey.get(key);
      if (track == null) {
        track = new Track(profile, labels.metric(), task, hosts.size() > 1);
        byKey.put(key, track);
        tracks.add(track);
      }
      ofLabels.add(track);
    }
    for (int row = 0; row < profile.rowCount(); row++) {
      Track track = ofLabels.get(profile.labelsNumber(row));
      track.rows.add(row);
      track.samples += profile.samples(row);
      track.period += profile.period(row);
    }
    Timeline timeline = profile.timeline();
    for (int sample = 0; sample < timeline.size(); sample++) {
      ofLabels.get(profile.labelsNumber(timeline.row(sample))).timed.add(sample);
    }
    tracks.sort(
        (a, b) ->
            a.metric.index() != b.metric.index()
                ? a.metric.index() - b.metric.index()
                : Long.compare(b.period, a.period));
    return tracks;
  }

  /** Whether these tracks, in the order of {@link #of}, are of several events. */
  public static boolean mixEvents(List<Track> tracks) {
    return !tracks.isEmpty() && tracks.getFirst().metric.index() != tracks.getLast().metric.index();
  }

  public Metric metric() {
    return metric;
  }

  public Task task() {
    return task;
  }

  /** As in {@code worker 70/71}, with no more than is known. It may be empty. */
  public String label() {
    return labelOf(task) + host;
  }

  /** As in {@code @web1} if the profile is of several machines, and else empty. */
  public String host() {
    return host;
  }

  private static String labelOf(Task task) {
    if (task.tid() != NONE) {
      return task.comm() + " " + task.pid() + "/" + task.tid();
    }
    return task.comm().equals(Location.UNKNOWN) ? "" : task.comm();
  }

  public int[] rows() {
    return rows.toArray();
  }

  public long samples() {
    return samples;
  }

  public long period() {
    return period;
  }

  /** Whether all its samples are in the profile's timeline. */
  public boolean hasTimes() {
    return !timed.isEmpty() && timed.size() == samples;
  }

  /** Its places in the timeline, the earliest first. */
  public int[] inTimeOrder() {
    Timeline timeline = profile.timeline();
    return IndirectSort.mergesort(
        timed.toArray(), (a, b) -> Long.compare(timeline.end(a), timeline.end(b)));
  }
}
