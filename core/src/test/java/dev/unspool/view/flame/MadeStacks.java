package dev.unspool.view.flame;

import dev.unspool.elf.Binary;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.process.Task;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.demangle.Demangler;
import java.util.ArrayList;
import java.util.List;

/** Profiles whose every figure is known. */
final class MadeStacks {
  static final String HOSTILE = "</script><img src=x onerror=console.error(1)><!--&amp;\"'";

  static final long MILLISECOND = 1_000_000;

  /** A time of 0 is no time. */
  static final long START = 1000 * MILLISECOND;

  final AggregateBuilder builder;
  final Metric clock;
  long nanos = START;

  MadeStacks(String title) {
    builder = new AggregateBuilder(title, BinaryFinder.local());
    clock = builder.metric("cpu-clock", Metric.NANOSECONDS);
  }

  /** One second in which each stack has a stretch of its own, with some page faults at its end. */
  static Aggregate server() {
    MadeStacks made = new MadeStacks("server.data");
    Task main = made.builder.task(10, 10, "server", "");
    made.run(400, main, End.ROOT, "main;parse@2;peek@7+parse@5");
    made.run(100, main, End.ROOT, "main;parse@2;parse@4;k:read");
    made.run(250, made.builder.task(10, 11, "worker", ""), End.ROOT, "main;?render;j:hot_loop");
    made.run(
        100, made.builder.task(10, 12, "worker", ""), End.ROOT, "main;List<allocator<int> >::add");
    Task other = made.builder.task(20, 20, HOSTILE, "");
    made.run(90, other, End.ROOT, "main;" + HOSTILE.replace(";", "\0"));
    made.run(60, other, End.NO_TABLE, "stray\udcff\033");
    Metric faults = made.builder.metric("page-faults", Metric.COUNT);
    Profile.Labels labels = new Profile.Labels(faults, main, 0, End.ROOT, true);
    made.builder.addTimed(labels, made.stack("main;touch"), 7, made.nanos - MILLISECOND);
    return made.builder.build();
  }

  static Names names(Aggregate aggregate) {
    return aggregate.names(Demangler.Form.NAME, true);
  }

  /** Samples of a millisecond each. */
  void run(int samples, Task task, End end, String calls) {
    run(samples, MILLISECOND, new Profile.Labels(clock, task, 0, end, true), stack(calls));
  }

  void run(int samples, long period, int stack) {
    run(samples, period, builder.labels(clock, builder.anyTask(), 0), stack);
  }

  private void run(int samples, long period, Profile.Labels labels, int stack) {
    for (int i = 0; i < samples; i++) {
      builder.addTimed(labels, stack, period, nanos);
      nanos += period;
    }
  }

  /**
   * The outermost frame first, between semicolons, for which a NUL stands in a name. {@code k:} is
   * in the kernel, {@code j:} generated and {@code ?} inferred; {@code a+b} is a inlined into b,
   * and {@code @2} a line of server.c.
   */
  int stack(String calls) {
    int stack = StackTree.EMPTY;
    for (String call : calls.split(";", -1)) {
      Binary binary =
          call.startsWith("k:")
              ? builder.binary(Binary.Kind.KERNEL, "[kernel.kallsyms]", null)
              : call.startsWith("j:")
                  ? builder.binary(Binary.Kind.JIT, "/tmp/perf-10.map", null)
                  : builder.binary(Binary.Kind.FILE, "/opt/server", null);
      List<SourceFrame> levels = new ArrayList<>();
      for (String level : call.replaceFirst("^(k:|j:|\\?)", "").split("\\+", -1)) {
        String[] parts = (level + "@0").split("@", -1);
        int line = Integer.parseInt(parts[1]);
        levels.add(new SourceFrame(parts[0].replace('\0', ';'), "/built/server.c", line, 0, 0));
      }
      Origin origin = call.startsWith("?") ? Origin.JOINED : Origin.TABLE;
      stack = builder.push(stack, builder.frame(binary, 0, origin, levels));
    }
    return stack;
  }
}
