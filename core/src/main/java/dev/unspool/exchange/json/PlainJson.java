package dev.unspool.exchange.json;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.base.Json;
import dev.unspool.base.Numbering;
import dev.unspool.base.PairIndex;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.ThreadGrouping;
import dev.unspool.exchange.Track;
import dev.unspool.process.Task;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Paths;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import dev.unspool.stack.SourceFrame;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** The whole aggregate, for scripts. docs/export.md describes the members. */
public final class PlainJson {
  private static final int VERSION = 1;
  private static final End[] ENDS = End.values();

  private final Profile profile;
  private final Functions functions;
  private final Json json;
  private final Numbering<Metric> metrics = new Numbering<>();
  private final Numbering<Task> threads = new Numbering<>();
  private final Numbering<Binary> binaries = new Numbering<>();
  private final PairIndex frames = new PairIndex();
  private final StackTree tree = new StackTree();
  private final Paths paths;

  private PlainJson(Export export, OutputStream out) {
    profile = export.profile();
    functions = export.names().functions();
    json = new Json(out, 2);
    paths = new Paths(profile, (path, frame) -> tree.push(path, frames.intern(frame, 0)));
  }

  public static void write(Export export, OutputStream out) {
    new PlainJson(export, out).write(export);
  }

  private void write(Export export) {
    json.object().member("version", VERSION).member("source", export.aggregate().title());
    if (export.aggregate().lostSamples() > 0) {
      json.member("lost_samples", export.aggregate().lostSamples());
    }
    json.array("events");
    for (Track all : Track.of(profile, ThreadGrouping.MERGED)) {
      var _ = metrics.of(all.metric());
      json.object().member("name", all.metric().name()).member("unit", all.metric().unit());
      json.member("samples", all.samples()).member("period", all.period()).end();
    }
    json.end().array("stacks");
    export.tracks().forEach(this::stacks);
    json.end().array("threads");
    threads.all().forEach(this::thread);
    json.end().array("frames");
    for (int number = 0; number < frames.size(); number++) {
      frame(frames.first(number));
    }
    json.end().array("binaries");
    for (Binary binary : binaries.all()) {
      BuildId id = binary.buildId();
      json.object().member("path", known(binary.name()));
      json.member("build_id", id == null ? null : id.hex()).end();
    }
    json.end().end().finish();
  }

  private void stacks(Track track) {
    PairIndex stacks = new PairIndex();
    LongArrayList samples = new LongArrayList();
    LongArrayList periods = new LongArrayList();
    for (int row : track.rows()) {
      int stack =
          stacks.intern(
              profile.labels(row).end().ordinal(), paths.ofRow(StackTree.EMPTY, row, functions));
      samples.resize(stacks.size());
      periods.resize(stacks.size());
      samples.buffer[stack] += profile.samples(row);
      periods.buffer[stack] += profile.period(row);
    }
    int metric = metrics.of(track.metric());
    int thread = threads.of(track.task());
    for (int stack = 0; stack < stacks.size(); stack++) {
      json.object().member("event", metric).member("thread", thread);
      json.member("samples", samples.get(stack)).member("period", periods.get(stack));
      json.member("end", ENDS[stacks.first(stack)].label());
      json.name("frames").values(tree.frames((int) stacks.second(stack))).end();
    }
  }

  private void thread(Task task) {
    json.object().member("comm", known(task.comm()));
    number("pid", task.pid(), task.pid() >= 0);
    number("tid", task.tid(), task.tid() >= 0);
    json.member("host", task.host().isEmpty() ? null : task.host()).end();
  }

  private void frame(int frame) {
    json.object().member("binary", binaries.of(profile.frames().binary(frame)));
    long address = profile.frames().address(frame);
    boolean hasAddress = address != 0 || !profile.frames().isNamed(frame);
    json.member("address", hasAddress ? "0x" + Long.toHexString(address) : null);
    json.member("origin", profile.frames().origin(frame).label()).array("functions");
    int depth = 0;
    for (int function : functions.of(frame)) {
      SourceFrame level = functions.source(frame, depth++);
      json.object()
          .member("name", functions.isKnown(function) ? functions.name(function) : null)
          .member("file", level.file());
      number("line", level.line(), level.line() > 0);
      json.end();
    }
    json.end().end();
  }

  private void number(String name, int number, boolean isKnown) {
    var _ = isKnown ? json.member(name, number) : json.name(name).nothing();
  }

  private static @Nullable String known(@Nullable String text) {
    return Location.UNKNOWN.equals(text) ? null : text;
  }
}
