package dev.unspool.unwind;

import dev.unspool.elf.Image;
import dev.unspool.isa.Architecture;
import dev.unspool.linux.RemoteMemory;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.concurrent.atomic.AtomicInteger;

/** All that has been learnt about unwinding each binary. Every worker shares one of these. */
public final class Tables {
  /** The generated code of so many processes is remembered. */
  private static final int MAX_PROCESSES = 256;

  private final IdentityHashMap<Image, ImageTables> byImage = new IdentityHashMap<>();
  private final LinkedHashMap<Integer, LiveCode> byProcess = new LinkedHashMap<>(16, 0.75f, true);
  private final boolean readsProcesses;
  private final AtomicInteger round = new AtomicInteger();

  private Tables(boolean readsProcesses) {
    this.readsProcesses = readsProcesses;
  }

  /** For a stored recording. */
  public static Tables ofFiles() {
    return new Tables(false);
  }

  /** For processes that are running here, whose generated code can be read too. */
  public static Tables ofLiveProcesses() {
    return new Tables(true);
  }

  /** Says that the samples to come are newer than what has been read from the processes. */
  public void nextRound() {
    round.incrementAndGet();
  }

  synchronized ImageTables of(Image image, Architecture architecture, Site.Kind kind) {
    ImageTables tables = byImage.get(image);
    if (tables == null) {
      tables = new ImageTables(image, architecture, kind);
      byImage.put(image, tables);
    }
    return tables;
  }

  Site inGeneratedCode(Snapshot sample, long address, boolean isReturn) {
    return !readsProcesses
        ? Site.UNREAD_GENERATED
        : codeOf(sample).site(address, isReturn, round.get());
  }

  private synchronized LiveCode codeOf(Snapshot sample) {
    LiveCode code = byProcess.get(sample.pid());
    if (code == null) {
      code =
          new LiveCode(sample.architecture(), RemoteMemory.of(sample.pid(), LiveCode.LARGEST_READ));
      byProcess.put(sample.pid(), code);
      if (byProcess.size() > MAX_PROCESSES) {
        byProcess.pollFirstEntry();
      }
    }
    return code;
  }
}
