package dev.unspool.unwind;

import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Instruction;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.stack.End;
import org.jspecify.annotations.Nullable;

/**
 * Judges the stack of a precise sample (PEBS, IBS). Its instruction is the one that caused the
 * event, but its stack, and mostly its registers, are those of the interrupt some instructions
 * later: the skid. If the thread has called or returned meanwhile, the instruction's row of the
 * unwind table picks a wrong word, which may well be a return address: one of the function's own,
 * one of its caller's caller, or a stale one.
 *
 * <p>So the first calls must each be able to lead to the frame below, and the walk must not end in
 * nonsense right after them. A computed call leads anywhere, and needs more: the frame must have
 * the size that its code gives it, and the sampled function must not appear again above, as it does
 * when the interrupt came in one of its callees.
 */
final class SkidCheck {
  /** A walk that has gone astray shows it within so many frames. */
  static final int FRAMES = 6;

  private static final int SLOT_BITS = 12;

  /** A call and the frame below it. The same few come up again and again. */
  private record Judged(AddressSpace space, Site caller, Site callee, Fit fit) {}

  private final SiteCache cache;
  private final @Nullable Judged[] judged = new Judged[1 << SLOT_BITS];

  SkidCheck(SiteCache cache) {
    this.cache = cache;
  }

  /** The sampled instruction is the frame at {@code first}, and the walk came to {@code end}. */
  boolean passes(AddressSpace space, Snapshot snapshot, Frames frames, int first, End end) {
    Site leaf = siteOf(space, frames, first);
    int depth = frames.size() - first;
    if (leaf == null || (leaf.kind() != Site.Kind.COMPILED && depth == 1)) {
      return true;
    } else if (depth == 1 && end == End.ROOT) {
      Row row = leaf.row();
      return row == null || row.isOutermost(); // a wrong slot may hold the zero that ends a fiber
    } else if (depth <= FRAMES && isNonsense(end)) {
      return false;
    }
    Site callee = leaf;
    for (int frame = first + 1; frame < first + Math.min(depth, FRAMES); frame++) {
      Site caller = siteOf(space, frames, frame);
      if (caller == null || !frames.isReturn(frame)) {
        break; // a signal can come anywhere
      }
      Fit fit =
          fit(
              space,
              snapshot,
              caller,
              callee,
              frames.address(frame) * 31 + frames.address(frame - 1));
      boolean isComputed = fit == Fit.POSSIBLE && frame == first + 1;
      if (fit == Fit.NONE
          || (isComputed
              && (hasWrongSize(leaf, snapshot, frames, first) || recurs(space, frames, first)))) {
        return false;
      }
      callee = caller;
    }
    return true;
  }

  private static boolean isNonsense(End end) {
    return end == End.BAD_TABLE || end == End.STACK_SWITCH || end == End.UNMAPPED;
  }

  @SuppressWarnings("ReferenceEquality") // sites are shared, and an address space is immutable
  private Fit fit(AddressSpace space, Snapshot snapshot, Site caller, Site callee, long hash) {
    int slot = (int) ((hash * 0x9e3779b97f4a7c15L) >>> (Long.SIZE - SLOT_BITS));
    Judged known = judged[slot];
    if (known == null || known.space != space || known.caller != caller || known.callee != callee) {
      Fit fit = new CallTargets(cache, space, snapshot.architecture()).fit(caller, callee);
      fit = fit == Fit.POSSIBLE && isFarFetched(caller, callee) ? Fit.NONE : fit;
      known = new Judged(space, caller, callee, fit);
      judged[slot] = known;
    }
    return known.fit;
  }

  /** Whether a call within one binary would have led to a sampled instruction in another. */
  private static boolean isFarFetched(Site caller, Site callee) {
    Site.Place from = caller.place();
    Site.Place to = callee.place();
    ImageCode image = from == null ? null : from.image();
    Instruction call = caller.call();
    return image != null
        && call != null
        && to != null
        && !to.isReturn()
        && to.image() != null
        && !image.equals(to.image())
        && call.target() != 0
        && image.importOf(call) == null;
  }

  /** A row that counts from the frame pointer leads on from any function's frame record. */
  private static boolean hasWrongSize(Site leaf, Snapshot snapshot, Frames frames, int first) {
    Row row = leaf.row();
    long size =
        row != null && row.cfa().countsFrom(snapshot.architecture().fp()) ? leaf.frameSize() : 0;
    return size != 0 && frames.stackPointer(first + 1) != snapshot.stackStart() + size;
  }

  private boolean recurs(AddressSpace space, Frames frames, int first) {
    long function = cache.functionOf(space, frames.address(first));
    for (int frame = first + 1; frame < Math.min(frames.size(), first + FRAMES); frame++) {
      if (cache.functionOf(space, frames.address(frame) - 1) == function) {
        return true;
      }
    }
    return false;
  }

  private @Nullable Site siteOf(AddressSpace space, Frames frames, int frame) {
    Mapping mapping = frame < frames.size() ? space.at(frames.address(frame)) : null;
    return mapping == null
        ? null
        : cache.site(mapping, frames.address(frame), frames.isReturn(frame));
  }
}
