package dev.unspool.exchange.json;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Json;
import dev.unspool.base.Numbering;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.LossNote;
import dev.unspool.exchange.Track;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Paths;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.SourceFrame;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.List;

/** speedscope's own format, with a sampled profile for each track. */
public final class Speedscope {
  /** Each sample spells out its stack, so with more frames than this, equal stacks are added up. */
  private static final long MAX_FRAMES_IN_TIME_ORDER = 20_000_000;

  private final Profile profile;
  private final Functions functions;
  private final StackTree tree = new StackTree();
  private final Numbering<Integer> used = new Numbering<>();
  private final int[] pathOfRow;
  private final Json json;

  private Speedscope(Export export, OutputStream out) {
    profile = export.profile();
    functions = export.names().functions();
    Paths paths = new Paths(profile, functions, tree, used::of);
    pathOfRow = new int[profile.rowCount()];
    Arrays.setAll(pathOfRow, row -> paths.ofRow(StackTree.EMPTY, row, functions));
    json = new Json(out, 1);
  }

  public static void write(Export export, OutputStream out) {
    new Speedscope(export, out).write(LossNote.titleOf(export.aggregate()), export.tracks());
  }

  private void write(String title, List<Track> tracks) {
    json.object().member("$schema", "https://www.speedscope.app/file-format-schema.json");
    json.member("exporter", "unspool").member("name", title).member("activeProfileIndex", 0);
    json.object("shared").array("frames");
    used.all().forEach(this::frame);
    json.end().end().array("profiles");
    boolean keepsOrder = framesOfAllSamples() <= MAX_FRAMES_IN_TIME_ORDER;
    for (Track track : tracks) {
      profile(track, keepsOrder && track.hasTimes());
    }
    json.end().end().finish();
  }

  private void frame(int function) {
    SourceFrame source = functions.source(function);
    String file = source.file() != null ? source.file() : functions.binary(function).name();
    json.object().member("name", functions.name(function));
    if (!file.equals(Location.UNKNOWN)) {
      json.member("file", file);
    }
    if (source.functionLine() > 0) {
      json.member("line", source.functionLine());
    }
    json.end();
  }

  private long framesOfAllSamples() {
    int[] depths = new int[tree.size()];
    for (int path = 0; path < depths.length; path++) {
      int caller = tree.caller(path);
      depths[path] = caller < 0 ? 1 : depths[caller] + 1;
    }
    long frames = 0;
    for (int sample = 0; sample < profile.timeline().size(); sample++) {
      frames += depths[pathOfRow[profile.timeline().row(sample)]];
    }
    return frames;
  }

  private void profile(Track track, boolean inTimeOrder) {
    IntArrayList stacks = new IntArrayList();
    LongArrayList weights = new LongArrayList();
    if (inTimeOrder) {
      gatherRuns(track, stacks, weights);
    } else {
      gatherSums(track, stacks, weights);
    }
    String metric = track.metric().name();
    String unit = track.metric().unit();
    json.object().member("type", "sampled");
    json.member("name", track.label().isEmpty() ? metric : track.label() + " (" + metric + ")");
    json.member("unit", track.metric().isTime() || unit.equals("bytes") ? unit : "none");
    json.member("startValue", 0).member("endValue", track.period()).array("samples");
    for (int i = 0; i < stacks.size(); i++) {
      json.values(tree.frames(stacks.get(i)));
    }
    json.end().name("weights").values(weights.toArray()).end();
  }

  private void gatherRuns(Track track, IntArrayList stacks, LongArrayList weights) {
    for (int sample : track.inTimeOrder()) {
      int path = pathOfRow[profile.timeline().row(sample)];
      if (stacks.isEmpty() || stacks.get(stacks.size() - 1) != path) {
        stacks.add(path);
        weights.add(0);
      }
      weights.buffer[weights.size() - 1] += profile.timeline().period(sample);
    }
  }

  private void gatherSums(Track track, IntArrayList stacks, LongArrayList weights) {
    IntIntHashMap places = new IntIntHashMap();
    for (int row : track.rows()) {
      if (places.putIfAbsent(pathOfRow[row], stacks.size())) {
        stacks.add(pathOfRow[row]);
        weights.add(0);
      }
      weights.buffer[places.get(pathOfRow[row])] += profile.period(row);
    }
  }
}
