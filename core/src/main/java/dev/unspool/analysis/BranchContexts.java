package dev.unspool.analysis;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.elf.Binary;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Instruction;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;

/**
 * Gives each entry of a branch stack its calling context. The sample's stack has the callers after
 * the newest branch. Going back in time from there, a return puts back the frame that it took off,
 * and a call takes off the frame that it put on. Where the records and the stack disagree, as when
 * the sample has skidded, the older entries start afresh without callers.
 */
final class BranchContexts {
  /** How far the sampled instruction may lie beyond the target of the newest branch. */
  private static final int LONGEST_RUN = 4096;

  private enum Kind {
    CALL,
    RETURN,
    JUMP,
    UNKNOWN
  }

  /**
   * @param frame what a call puts on the stack, or a return takes off
   */
  private record Effect(Kind kind, int frame) {}

  private final FrameTable frames;
  private final StackTree contexts;
  private final BranchStack entries;
  private final IntObjectHashMap<Effect> effects = new IntObjectHashMap<>();
  private final IntIntHashMap hasProbes = new IntIntHashMap(); // by binary

  BranchContexts(FrameTable frames, StackTree contexts, BranchStack entries) {
    this.frames = frames;
    this.contexts = contexts;
    this.entries = entries;
  }

  /** Contexts are many, and compilers take them only along with pseudo-probes. */
  boolean areWantedAt(int frame) {
    Binary binary = frames.binary(frame);
    int known = hasProbes.getOrDefault(binary.number(), -1);
    if (known < 0) {
      Image image = binary.kind() == Binary.Kind.FILE ? binary.image() : null;
      known = image != null && image.withSection(ElfFile.PSEUDO_PROBES) != null ? 1 : 0;
      hasProbes.put(binary.number(), known);
    }
    return known == 1;
  }

  /** The callers right after the newest branch, whose target is given. */
  int afterNewest(SampledStack stack, long target) {
    int running = stack.firstUser();
    if (running >= stack.depth()
        || Long.compareUnsigned(stack.address(running) - target, LONGEST_RUN) > 0) {
      return StackTree.EMPTY;
    }
    int callers = StackTree.EMPTY;
    for (int frame = stack.last(); frame > running; frame--) {
      Binary binary = frames.binaries().get(stack.binary(frame));
      callers = contexts.push(callers, callBefore(binary, stack.relative(frame)));
    }
    return callers;
  }

  /** The callers right before a branch, given those right after it. */
  int before(int edge, int callers) {
    Effect effect = effects.get(edge);
    if (effect == null) {
      effect = effectOf(entries.from(edge), entries.to(edge));
      effects.put(edge, effect);
    }
    return switch (effect.kind) {
      case JUMP -> callers;
      case RETURN -> contexts.push(callers, effect.frame);
      case CALL ->
          callers != StackTree.EMPTY && contexts.frame(callers) == effect.frame
              ? contexts.caller(callers)
              : StackTree.EMPTY;
      case UNKNOWN -> StackTree.EMPTY;
    };
  }

  private Effect effectOf(int from, int to) {
    Binary binary = frames.binary(from);
    Image image = binary.kind().countsFromFile() ? binary.image() : null;
    Architecture architecture = image == null ? null : image.file().architecture();
    if (image == null || architecture == null || architecture.modeBit() != 0) {
      return new Effect(Kind.UNKNOWN, 0);
    }
    long address = image.file().addressOf(frames.address(from));
    try {
      Instruction branch = architecture.decoder(image.file().code()).decode(address);
      if (branch.isCall()) {
        long next = frames.address(from) + branch.next() - address;
        return new Effect(Kind.CALL, callBefore(binary, next));
      }
      return branch.flow() == Instruction.Flow.RETURN
          ? new Effect(Kind.RETURN, callBefore(frames.binary(to), frames.address(to)))
          : new Effect(Kind.JUMP, 0);
    } catch (Malformed outsideTheCode) {
      return new Effect(Kind.UNKNOWN, 0);
    }
  }

  private int callBefore(Binary binary, long returnAddress) {
    return frames.intern(binary, returnAddress - 1, Origin.SAMPLED);
  }
}
