package dev.unspool.record;

import dev.unspool.analysis.Aggregator;
import dev.unspool.elf.Binaries;
import dev.unspool.linux.Host;
import dev.unspool.linux.Launch;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.PerfData;
import dev.unspool.profile.FrameTable;
import dev.unspool.record.capture.Capture;
import dev.unspool.record.capture.ReplayedRings;
import dev.unspool.record.capture.Target;
import dev.unspool.record.event.Branches;
import dev.unspool.record.event.CallGraph;
import dev.unspool.record.event.Sampling;
import dev.unspool.record.store.OutputFile;
import dev.unspool.record.store.OutputName;
import dev.unspool.record.store.Storage;
import dev.unspool.record.store.Store;
import dev.unspool.record.store.SwitchRequests;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Runs the recorder of {@code record -g} on as many {@link ReplayedRings} as the JVM believes that
 * there are CPUs, and prints what each of its threads costs. See {@code benchmarks/rings}.
 */
public final class ManyRings {
  private static final Duration WARM_UP = Duration.ofSeconds(4);
  private static final Duration SETTLING = Duration.ofSeconds(1);
  private static final Duration MEASURED = Duration.ofSeconds(5);

  /** The threads whose work no other core can share. */
  private static final List<String> SERIAL = List.of("drain", "pipeline");

  private static final int CPUS = Runtime.getRuntime().availableProcessors();

  private ManyRings() {}

  /** The arguments are a recording with dumps, and the file to write. */
  public static void main(String[] paths) throws InterruptedException {
    Settings settings = settings(paths[1]);
    Consumer<String> warnings = System.err::println;
    Launch sleep = new Launch(List.of("/bin/sleep", "100"), List.of(), List.of(0, 1, 2), 0, 0);
    try (OutputName name = new OutputName(paths[1], warnings);
        Workload workload = new Workload();
        Capture capture = new SourceChoice(settings, warnings).open(sleep, workload);
        OutputFile file = OutputFile.create(settings.storage(), name)) {
      ReplayedRings rings = new ReplayedRings(capture, PerfData.open(paths[0]), CPUS);
      Store.Place place = new Store.Place(name, file, new SwitchRequests(capture::hurry));
      Session session = new Session(settings, capture, workload, place, warnings);
      Binaries binaries = Recorder.liveBinaries();
      Aggregator outline = new Aggregator(new FrameTable(binaries), Aggregator.Detail.OUTLINE);
      CompletableFuture<Result> result =
          CompletableFuture.supplyAsync(
              () ->
                  session.run(
                      sleep,
                      Control.none(),
                      outline.and(new HeapTrimmer()),
                      _ -> {},
                      binaries,
                      null),
              task -> Thread.ofPlatform().name("pipeline").start(task));
      measure(rings);
      capture.stop();
      Result done = result.join();
      System.out.printf(
          "%d samples were stored, %.1f%% with whole stacks; %d lost in all, %d shortened%n",
          done.tally().samples(),
          100.0 * (double) done.tally().whole() / (double) done.tally().unwound(),
          rings.lost() + done.losses().samples(),
          done.losses().shortened());
    }
  }

  private static void measure(ReplayedRings rings) throws InterruptedException {
    rings.start(WARM_UP.toNanos());
    Thread.sleep(WARM_UP.plus(SETTLING));
    long begin = Host.now(Host.CLOCK_MONOTONIC);
    long writtenBefore = rings.written();
    Map<String, Long> before = nanosByName();
    Thread.sleep(MEASURED);
    Map<String, Long> after = nanosByName();
    long samples = rings.written() - writtenBefore;
    long nanos = Host.now(Host.CLOCK_MONOTONIC) - begin;
    System.out.printf(
        "%d rings, %d samples a second, %d bytes of stack each%n",
        CPUS, samples * 1_000_000_000 / nanos, rings.dumpSize());
    System.out.printf("%-16s %10s %12s%n", "threads", "of a CPU", "a sample");
    double busiest = 0;
    for (String thread : new TreeMap<>(after).keySet()) {
      double spent = after.getOrDefault(thread, 0L) - before.getOrDefault(thread, 0L);
      double each = spent / (double) samples;
      busiest = SERIAL.contains(thread) ? Math.max(busiest, each) : busiest;
      if (1000 * spent > nanos && !thread.equals("kernel")) {
        System.out.printf("%-16s %9.1f%% %9.0f ns%n", thread, 100 * spent / (double) nanos, each);
      }
    }
    System.out.printf(
        "projection: the busier of %s fills a CPU at %.0f rings of 999 Hz%n",
        String.join(" and ", SERIAL), 1e9 / 999 / busiest);
  }

  private static Map<String, Long> nanosByName() {
    Map<String, Long> nanos = new HashMap<>();
    for (String tid : Proc.names("/proc/self/task")) {
      String times = Proc.text("/proc/self/task/" + tid + "/schedstat");
      if (!times.isEmpty()) {
        String name = Proc.text("/proc/self/task/" + tid + "/comm").strip();
        nanos.merge(name, Long.parseLong(times, 0, times.indexOf(' '), 10), Long::sum);
      }
    }
    return nanos;
  }

  private static Settings settings(String output) {
    Storage storage =
        new Storage(
            output, 0, true, null, Storage.Rotation.NONE, Storage.Window.NONE, 0, "", List.of());
    Sampling sampling = Sampling.of(List.of("cpu-clock"), 999, CallGraph.DWARF, Branches.NONE);
    Capture.Schedule schedule = new Capture.Schedule(0, 0);
    return new Settings(
        sampling, new Target.Command(), true, Stopping.USUAL, schedule, 0, true, true, storage);
  }
}
