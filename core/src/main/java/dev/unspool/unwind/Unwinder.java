package dev.unspool.unwind;

import dev.unspool.process.AddressSpace;

/** Turns snapshots into stacks. It serves one thread, and the binaries of one recording. */
public final class Unwinder {
  private final SiteCache cache;
  private final GeneralWalk general;

  public Unwinder(Tables tables) {
    cache = new SiteCache(tables);
    general = new GeneralWalk(cache);
  }

  /** Appends at most {@code maxFrames} user frames, the sampled pc first. */
  public End unwind(AddressSpace space, Snapshot snapshot, int maxFrames, Frames out) {
    if (maxFrames <= 0) {
      return End.MAX_STACK;
    }
    cache.use(snapshot.architecture());
    int first = out.size();
    End end = FastWalk.walk(cache, space, snapshot, maxFrames, out);
    if (end != null) {
      return end;
    }
    out.truncate(first);
    return general.walk(space, snapshot, maxFrames, out);
  }
}
