package dev.unspool.unwind;

import dev.unspool.dwarf.frame.RegisterRule;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.Binary;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.FrameRecord;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/** Turns snapshots into stacks. It serves one thread, and the binaries of one recording. */
public final class Unwinder {
  private final SiteCache cache;
  private final SkidCheck skid;

  public Unwinder(Tables tables) {
    cache = new SiteCache(tables);
    skid = new SkidCheck(cache);
  }

  /** Appends at most {@code maxFrames} user frames, the sampled pc first. */
  public End unwind(AddressSpace space, Snapshot snapshot, int maxFrames, Frames out) {
    if (maxFrames <= 0) {
      return End.MAX_STACK;
    }
    cache.use(snapshot);
    if (!snapshot.hasSkid()) {
      return walk(space, snapshot, maxFrames, out);
    }
    int first = out.size();
    End end = walk(space, snapshot, Math.max(maxFrames, SkidCheck.FRAMES), out);
    return checked(space, snapshot, maxFrames, out, first, end);
  }

  private End checked(
      AddressSpace space, Snapshot snapshot, int maxFrames, Frames out, int first, End end) {
    boolean passes = maxFrames == 1 || skid.passes(space, snapshot, out, first, end);
    if (passes && out.size() - first <= maxFrames) {
      return end;
    }
    out.truncate(first + (passes ? maxFrames : 1));
    return passes ? End.MAX_STACK : End.SKID;
  }

  private End walk(AddressSpace space, Snapshot snapshot, int maxFrames, Frames out) {
    int first = out.size();
    End end = FastWalk.walk(cache, space, snapshot, maxFrames, out);
    if (end != null) {
      return end;
    }
    out.truncate(first);
    return GeneralWalk.walk(cache, space, snapshot, maxFrames, out, null);
  }

  /** The same from a cursor's frame on. Null if it has moved that to a frame of a runtime's. */
  public @Nullable End unwind(AddressSpace space, UnwindCursor cursor, int maxFrames, Frames out) {
    cursor.isHandedOver = false;
    cursor.snapshot.cursor = cursor;
    End end = unwind(space, cursor.snapshot, maxFrames, out);
    cursor.snapshot.cursor = null;
    return cursor.isHandedOver ? null : end;
  }

  /** The registers of each frame by their DWARF numbers, up to the first that is a runtime's. */
  public List<IntToLongFunction> registers(
      AddressSpace space, UnwindCursor cursor, Frames scratch, int maxFrames) {
    List<IntToLongFunction> registers = new ArrayList<>();
    int size = scratch.size();
    cursor.start(cursor.snapshot);
    cursor.kept = registers;
    cursor.snapshot.cursor = cursor;
    var _ = GeneralWalk.walk(cache, space, cursor.snapshot, maxFrames, scratch, null);
    cursor.snapshot.cursor = null;
    cursor.kept = null;
    scratch.truncate(size);
    return registers;
  }

  /** From the stack pointer to the caller's, if a table says that; else 0. */
  public long frameSizeAt(AddressSpace space, Architecture architecture, long pc) {
    Mapping mapping = space.at(pc);
    Row row = mapping == null ? null : cache.site(mapping, pc, false).row();
    RegisterRule cfa = row == null || row.isOutermost() ? null : row.cfa();
    return cfa != null && cfa.equals(RegisterRule.registerPlus(architecture.sp(), cfa.offset()))
        ? cfa.offset()
        : 0;
  }

  /** Whether an address lies in a file's code, after a call. It is of the sample last unwound. */
  public boolean canBeReturnedTo(AddressSpace space, long address) {
    Mapping mapping = space.at(address);
    return mapping != null
        && mapping.executable()
        && mapping.binary().kind() == Binary.Kind.FILE
        && cache.site(mapping, address, true).canBeReturnedTo();
  }

  /** The same, and tells each step in lines of text. */
  public End unwind(
      AddressSpace space, Snapshot snapshot, int maxFrames, Frames out, Consumer<String> lines) {
    cache.use(snapshot);
    UnwindTrace trace = new UnwindTrace(lines, snapshot.architecture());
    int first = out.size();
    End end =
        maxFrames <= 0
            ? End.MAX_STACK
            : GeneralWalk.walk(cache, space, snapshot, maxFrames, out, trace);
    end = snapshot.hasSkid() ? checked(space, snapshot, maxFrames, out, first, end) : end;
    lines.accept("end: " + end.label());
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
    if (architecture.frameRecord() == FrameRecord.NONE
        || lr == Snapshot.UNKNOWN
        || mapping == null) {
      return 0;
    }
    cache.use(snapshot);
    long caller = lr & architecture.addressBits(space.end() - 1);
    Mapping callers = space.at(caller);
    return callers != null
            && cache.site(mapping, pc, false).lacksFrameRecord(architecture)
            && cache.site(callers, caller, true).canBeReturnedTo()
        ? caller
        : 0;
  }

  /**
   * False if the call of some frame from {@code first} on cannot lead to the frame below it, even
   * by tail calls.
   */
  public boolean callsFit(AddressSpace space, Snapshot snapshot, Frames frames, int first) {
    cache.use(snapshot);
    CallTargets calls = new CallTargets(cache, space, snapshot.architecture());
    for (int frame = first; frame < frames.size(); frame++) {
      long address = frames.address(frame);
      long below = frames.address(frame - 1);
      boolean isRepeated = frame > first && address == below && below == frames.address(frame - 2);
      Mapping callers = isRepeated || !frames.isReturn(frame) ? null : space.at(address);
      Mapping callees = callers == null ? null : space.at(below);
      if (callers != null && callees != null) { // a signal can come anywhere
        Site call = cache.site(callers, address, true);
        Site callee = cache.site(callees, below, frames.isReturn(frame - 1));
        if (call.canBeReturnedTo() && calls.fit(call, callee) == Fit.NONE) {
          return false;
        }
      }
    }
    return true;
  }

  /** The address at which the function of a sampled instruction starts, or else its own. */
  public long functionOf(AddressSpace space, Snapshot snapshot, long pc) {
    cache.use(snapshot);
    return cache.functionOf(space, pc);
  }
}
