package dev.unspool.exchange.json;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.sorting.IndirectSort;
import dev.unspool.base.Json;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.LossNote;
import dev.unspool.exchange.Track;
import dev.unspool.process.Task;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Profile;
import dev.unspool.profile.Timeline;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;

/**
 * The Firefox Profiler's processed format, which unlike Gecko's has weights and inlined frames. The
 * profiler upgrades older versions as it loads them.
 */
public final class Firefox {
  private static final int PROCESSED_VERSION = 58;
  private static final int GECKO_VERSION = 31;
  private static final double MILLISECOND = 1e6;

  /** Into about how many samples all that lasts is cut at most. */
  private static final int MOST_PARTS = 100_000;

  /** The order in which Breakpad spells a build id's bytes: as a little-endian GUID. */
  private static final int[] GUID_ORDER = {3, 2, 1, 0, 5, 4, 7, 6, 8, 9, 10, 11, 12, 13, 14, 15};

  private final Profile profile;
  private final Functions functions;
  private final List<Track> tracks;
  private final Json json;
  private final FirefoxTables.Shared shared = new FirefoxTables.Shared();
  private final IntIntHashMap usesOfTid = new IntIntHashMap();
  private final long startNanos;
  private final double interval;
  private final long partNanos;

  private Firefox(Export export, OutputStream out) {
    profile = export.profile();
    functions = Functions.ofEachBuild(export.names());
    tracks = export.tracks();
    json = new Json(out);
    long earliest = Long.MAX_VALUE;
    double lasting = 0;
    Timeline timeline = profile.timeline();
    for (int sample = 0; sample < timeline.size(); sample++) {
      earliest = Math.min(earliest, timeline.start(sample));
      lasting += (double) (timeline.end(sample) - timeline.start(sample));
    }
    startNanos = earliest;
    interval = intervalOf(tracks);
    partNanos = (long) Math.ceil(Math.max(interval * MILLISECOND, lasting / MOST_PARTS));
  }

  public static void write(Export export, OutputStream out) {
    new Firefox(export, out).write(LossNote.titleOf(export.aggregate()));
  }

  /** In milliseconds: the period of a clock, if one was sampled. */
  private static double intervalOf(List<Track> tracks) {
    for (Track track : tracks) {
      if (track.metric().isTime()
          && !track.metric().isOffCpu()
          && track.hasTimes()
          && track.period() > 0) {
        return (double) track.period() / (double) track.samples() / MILLISECOND;
      }
    }
    return 1;
  }

  private void write(String title) {
    meta(title);
    json.array("threads");
    tracks.forEach(this::thread);
    json.end().array("libs");
    shared.libs.all().forEach(this::lib);
    json.end().object("shared").object("sources");
    List<String> files = shared.files.all();
    FirefoxTables.column(json, "filename", files.size(), i -> shared.strings.of(files.get(i)));
    FirefoxTables.column(json, "uuid", files.size(), _ -> FirefoxTables.NULL);
    json.member("length", files.size()).end().array("stringArray");
    shared.strings.all().forEach(json::value);
    json.end().end().end().finish();
  }

  private void meta(String title) {
    json.object().object("meta").member("version", GECKO_VERSION);
    json.member("preprocessedProfileVersion", PROCESSED_VERSION);
    json.member("product", title).member("importedFrom", "unspool").member("interval", interval);
    json.member("startTime", 0).member("processType", 0).member("stackwalk", 1);
    json.member("symbolicated", true).member("symbolicationNotSupported", true);
    json.member("usesOnlyOneStackType", true).member("sourceCodeIsNotOnSearchfox", true);
    json.array("markerSchema").end().array("categories");
    for (FirefoxTables.Category category : FirefoxTables.Category.values()) {
      json.object().member("name", category.title).member("color", category.colour);
      json.array("subcategories").value("Other").end().end();
    }
    json.end().end();
  }

  private void thread(Track track) {
    Task task = track.task();
    String metric = track.metric().name();
    String name = track.label().isEmpty() ? metric : task.comm();
    boolean namesEvent = !track.label().isEmpty() && Track.mixEvents(tracks);
    json.object().member("name", namesEvent ? name + " (" + metric + ")" : name);
    json.member("pid", Math.max(0, task.pid()) + track.host());
    // A thread comes again for another event and after an exec, but its id must be unique.
    int tid = Math.max(0, task.tid());
    int use = usesOfTid.addTo(tid, 1);
    boolean isFirst = use == 1;
    var _ = isFirst ? json.member("tid", tid) : json.member("tid", tid + "." + use);
    boolean isMain = isFirst && task.pid() == task.tid();
    json.member("isMainThread", isMain).member("processType", "default");
    if (isMain) {
      json.member("processName", name);
    }
    json.member("processStartupTime", 0).name("processShutdownTime").nothing();
    json.member("registerTime", 0).name("unregisterTime").nothing().array("pausedRanges").end();
    json.object("markers");
    for (String column : List.of("data", "name", "startTime", "endTime", "phase", "category")) {
      json.array(column).end();
    }
    json.member("length", 0).end();
    FirefoxTables tables = new FirefoxTables(profile, functions, shared);
    samples(track, tables);
    tables.write(json);
    json.end();
  }

  /** Samples without times follow each other, a row for each stack. */
  private void samples(Track track, FirefoxTables tables) {
    boolean hasTimes = track.hasTimes();
    Timeline timeline = hasTimes ? instantsOf(track) : new Timeline();
    int[] entries =
        hasTimes
            ? IndirectSort.mergesort(
                0, timeline.size(), (a, b) -> Long.compare(timeline.end(a), timeline.end(b)))
            : track.rows();
    json.object("samples").member("length", entries.length).array("stack");
    for (int entry : entries) {
      json.value(tables.stackOf(hasTimes ? timeline.row(entry) : entry));
    }
    json.end().array("time");
    for (int i = 0; i < entries.length; i++) {
      json.value(
          hasTimes ? (double) (timeline.end(entries[i]) - startNanos) / MILLISECOND : i * interval);
    }
    json.end().array("weight");
    boolean isTime = track.metric().isTime();
    for (int entry : entries) {
      long period = hasTimes ? timeline.period(entry) : profile.period(entry);
      var _ = isTime ? json.value((double) period / MILLISECOND) : json.value(period);
    }
    String unit = track.metric().unit();
    json.end()
        .member("weightType", isTime ? "tracing-ms" : unit.equals("bytes") ? unit : "samples");
    json.end();
  }

  /** The format has only instants. A wait becomes a row of them, so that a range gets its part. */
  private Timeline instantsOf(Track track) {
    Timeline timeline = profile.timeline();
    Timeline instants = new Timeline();
    for (int sample : track.inTimeOrder()) {
      timeline.split(
          sample,
          from -> from + Math.min(partNanos, timeline.end(sample) - from),
          (from, _, period) -> instants.add(from, timeline.row(sample), period));
    }
    return instants;
  }

  private void lib(Binary binary) {
    BuildId id = binary.buildId();
    json.object()
        .member("arch", "")
        .member("name", binary.shortName())
        .member("path", binary.name());
    json.member("debugName", binary.shortName()).member("debugPath", binary.name());
    json.member("breakpadId", id == null ? "" : breakpadId(id));
    json.member("codeId", id == null ? null : id.hex()).end();
  }

  private static String breakpadId(BuildId id) {
    byte[] bytes = Arrays.copyOf(id.bytes(), GUID_ORDER.length);
    StringBuilder text = new StringBuilder();
    for (int at : GUID_ORDER) {
      text.append(HexFormat.of().withUpperCase().toHexDigits(bytes[at]));
    }
    return text.append('0').toString();
  }
}
