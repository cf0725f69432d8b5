package dev.unspool.view.flame;

import static dev.unspool.profile.AggregateBuilder.NONE;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.write;
import static dev.unspool.view.flame.MadeStacks.MILLISECOND;
import static dev.unspool.view.flame.MadeStacks.names;

import dev.unspool.base.TreePath;
import dev.unspool.base.WholeFile;
import dev.unspool.process.Task;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile;
import dev.unspool.profile.ThreadLog;
import dev.unspool.profile.ThreadState;
import dev.unspool.stack.End;
import dev.unspool.view.annotate.Sources;
import dev.unspool.view.diff.Alignment;
import dev.unspool.view.diff.Comparison;
import dev.unspool.view.diff.RunSet;
import dev.unspool.view.diff.Scale;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** Writes the pages that the tests in a browser open. */
final class MadePages {
  private static final String SOURCE =
      """
      void parse(void) {
        if (nested) parse_more();

        if (starved) read();
        while (peek() < '>') next();
      }
      char peek(void) { return *at; }

      const char *password = "far from any sample";
      """;

  private final Path folder;

  MadePages(Path folder) {
    this.folder = folder;
  }

  void writeAll() {
    writeServer();
    writeAgain();
    writeCompiler();
    writeExec();
    writeWaits();
    writeBuild();
    writeFlicker();
    writeFleet();
    writeLarge();
    writeInlining();
    writeSpread();
    writeRuns();
    writeChange(Scale.SHARES, "shares");
    writeChange(Scale.ABSOLUTE, "absolute");
  }

  void writeServer() {
    Aggregate server = MadeStacks.server();
    write(folder, "server.c", SOURCE);
    save("server", Page.of(MadeStacks.HOSTILE, server, names(server), null));
    SourceLines lines = new SourceLines(new Sources(TreePath.ROOT, List.of(folder.toString())));
    save("source", Page.of("source", server, names(server), lines));
  }

  /** Like a merged profile, it knows its threads only by name. */
  private void writeFleet() {
    MadeStacks made = new MadeStacks("fleet");
    made.run(50, made.builder.task(NONE, NONE, "server", "web1"), End.ROOT, "main;parse");
    made.run(30, made.builder.task(NONE, NONE, "cron", "web1"), End.ROOT, "main;sweep");
    made.run(20, made.builder.task(NONE, NONE, "cron", "web2"), End.ROOT, "main;sweep");
    save("fleet", made);
  }

  /** With what the text of diff makes of each function, for the page must say the same. */
  private void writeChange(Scale scale, String name) {
    Random random = new Random(7);
    MadeStacks old = new MadeStacks("old");
    MadeStacks now = new MadeStacks("new");
    old.run(4000, 1000, old.stack("main;vanished"));
    old.run(6000, 1000, old.stack("main;slower.isra.0"));
    now.run(8000, 1000, now.stack("main;slower.constprop.1"));
    now.run(2000, 1000, now.stack("main;fresh"));
    for (int i = 0; i < 60; i++) { // changes on both sides of the threshold, with unequal periods
      old.run(100, 500 + random.nextInt(1000), old.stack("main;rest;f" + i));
      now.run(100, 500 + random.nextInt(1000), now.stack("main;rest;f" + i));
    }
    Comparison comparison = compare(old, now, scale);
    save(name, Page.ofChange(List.of(comparison)));
    StringBuilder verdicts = new StringBuilder();
    for (Comparison.Row row : comparison.rows()) {
      verdicts.append(
          row.function() + " " + row.self().isReal() + " " + row.total().isReal() + "\n");
    }
    write(folder, name + ".txt", verdicts.toString());
  }

  /** One function is no longer inlined, one has another caller, and one took work from a callee. */
  private void writeInlining() {
    MadeStacks old = new MadeStacks("old");
    MadeStacks now = new MadeStacks("new");
    old.run(6000, 1000, old.stack("main;step+solve"));
    now.run(6000, 1000, now.stack("main;solve;step"));
    old.run(1000, 1000, old.stack("main;save;write;copy"));
    now.run(1000, 1000, now.stack("main;save;copy"));
    old.run(1000, 1000, old.stack("main;grown"));
    old.run(3000, 1000, old.stack("main;grown;relieved"));
    now.run(3000, 1000, now.stack("main;grown"));
    now.run(1000, 1000, now.stack("main;grown;relieved"));
    save("inlining", Page.ofChange(List.of(compare(old, now, Scale.ABSOLUTE))));
  }

  private void writeSpread() {
    MadeStacks old = new MadeStacks("old");
    MadeStacks now = new MadeStacks("new");
    for (int i = 0; i < 50; i++) {
      old.run(1, 1000, old.stack("f" + i + ";hash"));
      now.run(4, 1000, now.stack("f" + i + ";hash"));
    }
    save("spread", Page.ofChange(List.of(compare(old, now, Scale.ABSOLUTE))));
  }

  private void writeRuns() {
    save("runs", Page.ofChange(List.of(compare(runs(3, 1000), runs(2, 2000), Scale.ABSOLUTE))));
  }

  private static RunSet runs(int count, int slowerSamples) {
    MadeStacks made = new MadeStacks("runs");
    for (int run = 0; run < count; run++) {
      Profile.Labels labels =
          new Profile.Labels(
              made.clock, made.builder.anyTask(), 0, End.ROOT, true, Map.of("run", "" + run));
      made.builder.add(labels, made.stack("main;steady"), 1000, 1000 * 1000);
      made.builder.add(labels, made.stack("main;slower"), slowerSamples, 1000L * slowerSamples);
    }
    return runSet(made, count);
  }

  private static RunSet runSet(MadeStacks made, int count) {
    Aggregate aggregate = made.builder.build();
    return new RunSet(aggregate, names(aggregate), count);
  }

  private static Comparison compare(MadeStacks old, MadeStacks now, Scale scale) {
    return compare(runSet(old, 1), runSet(now, 1), scale);
  }

  private static Comparison compare(RunSet old, RunSet now, Scale scale) {
    return new Comparison(Alignment.of(old, now, false, _ -> {}).pairs().getFirst(), scale, 0);
  }

  /** Half of it is 200,000 distinct stacks, and half is one stack of 20,000 frames. */
  private void writeLarge() {
    MadeStacks made = new MadeStacks("large");
    int[] frames = new int[60];
    for (int i = 0; i < frames.length; i++) {
      frames[i] = made.builder.frame("f" + i);
    }
    int wide = made.stack("wide");
    for (int i = 0; i < 200_000; i++) {
      int stack = wide;
      for (int digits = i, level = 0; level < 6; digits /= 10, level++) {
        stack = made.builder.push(stack, frames[10 * level + digits % 10]);
      }
      made.run(1, 1000, stack);
    }
    made.run(1, 200_000_000, made.stack("descend;".repeat(19_999) + "bottom"));
    save("large", made);
  }

  /** Of 20,000 samples, 31% are in the kernel, and a function has 100 boxes under a pixel wide. */
  private void writeCompiler() {
    MadeStacks made = new MadeStacks("compiler");
    for (int i = 0; i < 100; i++) {
      made.run(
          i == 37 ? 5 : i == 70 ? 3 : 1, 1000, made.stack("main;pass" + i + ";push_to_top_level"));
    }
    made.run(800, 1000, made.stack("main;std::vector<int, std::allocator<int> >::operator[]"));
    made.run(600, 1000, made.stack("main;Matrix::operator()"));
    made.run(400, 1000, made.stack("main;Matrix::operator*"));
    made.run(200, 1000, made.stack("main;[cc1plus]"));
    made.run(20, 1000, made.stack("main;k:kernel_clone"));
    made.run(6180, 1000, made.stack("main;k:do_fault"));
    made.run(11_694, 1000, made.stack("main;bulk"));
    save("compiler", made);
  }

  /** Another recording of the server, in which all has other numbers. */
  private void writeAgain() {
    MadeStacks made = new MadeStacks("again");
    Task main = made.builder.task(30, 30, "server", "");
    made.run(90, main, End.ROOT, "start;setup;load;render");
    made.run(10, main, End.ROOT, "main;render;j:hot_loop");
    for (String event : List.of("branches", "page-faults")) {
      Profile.Labels labels =
          made.builder.labels(made.builder.metric(event, Metric.COUNT), main, 0);
      made.builder.addTimed(
          labels, made.stack("main"), event.equals("branches") ? 9 : 3, made.nanos);
    }
    save("again", made);
  }

  /** After the exec, only a second thread has samples. */
  private void writeExec() {
    MadeStacks made = new MadeStacks("exec");
    ThreadLog log = logOf(made);
    Task shell = made.builder.task(7, 7, "sh", "");
    log.executed(shell, made.nanos);
    made.run(30, shell, End.ROOT, "loop");
    log.executed(made.builder.task(7, 7, "tool", ""), made.nanos);
    Task worker = made.builder.task(7, 8, "worker", "");
    log.forked(worker, 7, made.nanos);
    made.run(70, worker, End.ROOT, "work");
    log.exited(worker, made.nanos);
    save("exec", made);
  }

  /**
   * Of one second, a reader runs for the first and the last tenth. Between them it is blocked for
   * 700 ms and runnable for 100. Its worker runs from 200 to 400 ms.
   */
  private void writeWaits() {
    MadeStacks made = new MadeStacks("waits");
    ThreadLog log = logOf(made);
    Task reader = made.builder.task(10, 10, "reader", "");
    Task worker = made.builder.task(10, 11, "worker", "");
    log.executed(reader, at(0));
    made.run(100, reader, End.ROOT, "main;ask");
    log.switched(reader, at(100), ThreadState.BLOCKED);
    log.forked(worker, 10, at(200));
    log.switched(worker, at(200), ThreadState.RUNNING);
    made.nanos = at(200);
    made.run(200, worker, End.ROOT, "work");
    log.exited(worker, at(400));
    log.woken(10, at(800));
    Metric waits = made.builder.metric(Metric.OFF_CPU_NAME, Metric.NANOSECONDS);
    made.builder.addTimed(
        made.builder.labels(waits, reader, 0),
        made.stack("main;k:read"),
        700 * MILLISECOND,
        at(800));
    log.switched(reader, at(900), ThreadState.RUNNING);
    made.nanos = at(900);
    made.run(100, reader, End.ROOT, "main;reply");
    log.exited(reader, at(1000));
    Aggregate aggregate = made.builder.build();
    Page page = Page.of("waits", aggregate, names(aggregate), null);
    save("waits", page);
    WholeFile.write(folder.resolve("merged.html").toString(), out -> page.write(100, out));
  }

  /** In each of 4,000 ms a thread runs for a quarter, with one sample. Its page may hold little. */
  private void writeFlicker() {
    MadeStacks made = new MadeStacks("flicker");
    ThreadLog log = logOf(made);
    Task task = made.builder.task(1, 1, "flicker", "");
    log.executed(task, at(0));
    for (int i = 0; i < 4000; i++) {
      made.run(1, task, End.ROOT, "main;f" + i % 2);
      log.switched(task, at(i) + MILLISECOND / 4, ThreadState.BLOCKED);
      log.switched(task, at(i + 1), ThreadState.RUNNING);
    }
    Metric bytes = made.builder.metric("bytes", Metric.COUNT);
    made.builder.addTimed(
        made.builder.labels(bytes, task, 0), made.stack("main"), (1L << 53) - 1, at(1));
    Aggregate aggregate = made.builder.build();
    Page page = Page.of("flicker", aggregate, names(aggregate), null);
    WholeFile.write(folder.resolve("flicker.html").toString(), out -> page.write(500, out));
  }

  /** A thousand compilers of 2 ms, then one of 3 s, and then a step that sleeps for 2 s. */
  private void writeBuild() {
    MadeStacks made = new MadeStacks("build");
    ThreadLog log = logOf(made);
    log.executed(made.builder.task(1, 1, "make", ""), made.nanos);
    for (int i = 0; i < 1002; i++) {
      Task step =
          made.builder.task(2 + i, 2 + i, i < 1000 ? "cc" : i == 1000 ? "slow-cc" : "serial", "");
      log.forked(step, 1, made.nanos);
      long length = (i < 1000 ? 2 : i == 1000 ? 3000 : 2000) * MILLISECOND;
      if (i <= 1000) {
        made.run((int) (length / MILLISECOND), step, End.ROOT, "main;compile");
        log.ran(step, made.nanos, length);
      } else {
        made.nanos += length;
      }
      log.exited(step, made.nanos);
    }
    save("build", made);
  }

  private static long at(int milliseconds) {
    return MadeStacks.START + milliseconds * MILLISECOND;
  }

  private static ThreadLog logOf(MadeStacks made) {
    ThreadLog log = new ThreadLog();
    made.builder.profile().timeline().setThreads(log);
    return log;
  }

  private void save(String name, MadeStacks made) {
    Aggregate aggregate = made.builder.build();
    save(name, Page.of(name, aggregate, names(aggregate), null));
  }

  private void save(String name, Page page) {
    WholeFile.write(folder.resolve(name + ".html").toString(), page::write);
  }
}
