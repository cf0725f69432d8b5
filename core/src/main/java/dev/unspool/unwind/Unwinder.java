package dev.unspool.unwind;

import dev.unspool.isa.Architecture;
import dev.unspool.isa.aarch64.Aarch64;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.unwind.flow.Reach;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Turns snapshots into stacks. It serves one thread, and the binaries of one recording. */
public final class Unwinder {
  private final SiteCache cache;
  private @Nullable GeneralWalk general;

  public Unwinder(Tables tables) {
    cache = new SiteCache(tables);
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
    return general().walk(space, snapshot, maxFrames, out, null);
  }

  /** The same, and tells each step in lines of text. */
  public End unwind(
      AddressSpace space, Snapshot snapshot, int maxFrames, Frames out, Consumer<String> story) {
    cache.use(snapshot.architecture());
    End end =
        maxFrames <= 0 ? End.MAX_STACK : general().walk(space, snapshot, maxFrames, out, story);
    story.accept("end: " + end.label());
    return end;
  }

  /**
   * On aarch64 the kernel's frame-pointer chain lacks the caller of a function that has no frame
   * record at that moment. This gives that caller from the link register, or 0 if none is lacking.
   *
   * @param pc the first user entry of the chain
   */
  public long callerMissingFromChain(AddressSpace space, Snapshot snapshot, long pc) {
    Architecture architecture = snapshot.architecture();
    long lr = snapshot.register(architecture.lr());
    Mapping mapping = space.at(pc);
    if (!Aarch64.INSTANCE.equals(architecture) || lr == Snapshot.UNKNOWN || mapping == null) {
      return 0;
    }
    cache.use(architecture);
    long caller = lr & Registers.addressBits(architecture, space);
    Mapping callers = space.at(caller);
    return callers != null
            && cache.site(mapping, pc, false).lacksFrameRecord(architecture)
            && cache.site(callers, caller, true).canBeReturnedTo()
        ? caller
        : 0;
  }

  /** False if the call that a frame is in cannot lead to the frame below it, even by tail calls. */
  public boolean canCall(AddressSpace space, Snapshot snapshot, Frames frames, int caller) {
    Mapping callers = space.at(frames.address(caller));
    Mapping callees = space.at(frames.address(caller - 1));
    if (callers == null || callees == null || !frames.isReturn(caller)) {
      return !frames.isReturn(caller); // a signal can come anywhere
    }
    cache.use(snapshot.architecture());
    Site call = cache.site(callers, frames.address(caller), true);
    Site callee = cache.site(callees, frames.address(caller - 1), frames.isReturn(caller - 1));
    return !call.canBeReturnedTo()
        || call.fit(callee, snapshot.architecture().modeBit()) != Reach.Fit.NONE;
  }

  private GeneralWalk general() {
    if (general == null) {
      general = new GeneralWalk(cache);
    }
    return general;
  }
}
