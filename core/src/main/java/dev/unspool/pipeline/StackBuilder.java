package dev.unspool.pipeline;

import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.process.AddressSpace;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.unwind.Frames;

/** Makes a sample's stack from its call chain, branch records or dump. Each worker has one. */
final class StackBuilder {
  private final SampleUnwinder unwinder;
  private final int maxDepth;
  private final boolean isStrict;

  StackBuilder(SampleUnwinder unwinder, StackOptions options) {
    this.unwinder = unwinder;
    this.maxDepth = options.maxDepth();
    this.isStrict = options.strict();
  }

  /** The most frames that a sample's stack may have. */
  static int limit(Event event, int maxDepth) {
    return event.maxStack() == 0 ? maxDepth : Math.min(event.maxStack(), maxDepth);
  }

  void build(Sample sample) {
    Frames frames = sample.frames();
    long ip = sample.fields().ip();
    if (sample.runtimes != null) {
      LanguageAddresses.replaceRecorded(sample, sample.runtimes);
    }
    sample.leaf = frames.size();
    frames.add(sampledSpace(sample).at(ip), ip, false, 0, Origin.SAMPLED);
    sample.first = frames.size();
    sample.firstUser = sample.first;
    sample.unwound = false;
    sample.end = maxDepth > 0 && sample.event.hasStacks() ? addStack(sample) : End.CHAIN_END;
    sample.depth = frames.size() - sample.first;
    if (sample.runtimes != null) {
      LanguageAddresses.replaceLeaf(sample, sample.runtimes);
    }
    if (sample.depth > maxDepth) {
      sample.depth = maxDepth;
      sample.end = End.MAX_STACK;
    }
    if (isStrict) {
      dropInferred(sample);
    }
  }

  private static void dropInferred(Sample sample) {
    for (int frame = sample.first; frame <= sample.last(); frame++) {
      Origin origin = sample.frames().origin(frame);
      if (origin.isInferred()) {
        sample.end = origin.endWithout();
        sample.depth = frame - sample.first;
      }
    }
  }

  private static AddressSpace sampledSpace(Sample sample) {
    if (sample.record.isInKernel()) {
      return sample.kernel;
    }
    return sample.record.isInUserSpace() ? sample.space : AddressSpace.EMPTY;
  }

  private End addStack(Sample sample) {
    SampleRecord fields = sample.fields();
    Event event = sample.event;
    int firstUser = addChain(sample);
    sample.firstUser = firstUser;
    int depth = sample.frames().size() - sample.first;
    boolean hasUserFrames = firstUser < sample.frames().size();
    long note = StoredChain.noteOf(fields);
    if (StoredChain.isNote(note)) {
      sample.unwound = hasUserFrames;
      return StoredChain.end(note);
    } else if (event.hasBranchCallStack() && (hasUserFrames || sample.record.isInUserSpace())) {
      addRecordedCalls(sample);
    } else if (fields.hasDump() && !hasUserFrames) {
      return unwind(sample, limit(event, maxDepth) - depth);
    } else {
      if (hasUserFrames && fields.hasUserRegisters()) {
        addCallerOfLeaf(sample, firstUser);
      }
      if (event.maxStack() > 0 && sample.frames().size() - sample.first >= event.maxStack()) {
        sample.frames().truncate(sample.first + Math.max(depth, event.maxStack()));
        return End.MAX_STACK;
      }
    }
    return End.CHAIN_END;
  }

  /** A frame-pointer chain skips the caller of a function that has no frame record. */
  private void addCallerOfLeaf(Sample sample, int leaf) {
    Frames frames = sample.frames();
    long caller = unwinder.callerMissingFromChain(sample, frames.address(leaf));
    if (caller != 0) {
      frames.add(sample.space.at(caller), caller, true, 0, Origin.SAMPLED);
      frames.moveLastTo(leaf + 1);
    }
  }

  /** Adds the recorded chain, and gives the index at which its user frames start or would. */
  private static int addChain(Sample sample) {
    SampleRecord fields = sample.fields();
    Frames frames = sample.frames();
    boolean isOurs = StoredChain.isNote(StoredChain.noteOf(fields));
    boolean inUser = !sample.record.isInKernel();
    AddressSpace space = sampledSpace(sample);
    int firstUser = frames.size();
    boolean startsPart = true;
    Origin callers = Origin.SAMPLED;
    int markers = 0;
    for (int i = 0, length = StoredChain.lengthOf(fields); i < length; i++) {
      long entry = fields.chain(i);
      if (!Context.isMarker(entry)) {
        if (markers > 0) {
          callers = StoredChain.origin(markers);
        }
        boolean isReturn = !startsPart && !StoredChain.isInterrupted(markers);
        frames.add(space.at(entry), entry, isReturn, 0, startsPart ? Origin.SAMPLED : callers);
        firstUser = inUser ? firstUser : frames.size();
        startsPart = false;
        markers = 0;
      } else if (isOurs && inUser && !startsPart) {
        markers++;
      } else {
        inUser = entry == Context.USER;
        space =
            inUser ? sample.space : entry == Context.KERNEL ? sample.kernel : AddressSpace.EMPTY;
        callers = isOurs && inUser ? Origin.TABLE : Origin.SAMPLED;
        startsPart = true;
      }
    }
    return firstUser;
  }

  private static void addRecordedCalls(Sample sample) {
    SampleRecord fields = sample.fields();
    Frames frames = sample.frames();
    if (sample.record.isInUserSpace()) {
      // With a precise event the chain starts where the interrupt came, some instructions later.
      frames.truncate(sample.firstUser);
      frames.addCopy(sample.leaf, 1);
    } else {
      frames.truncate(sample.firstUser + 1);
    }
    for (int i = 0; i < fields.branchCount() && fields.branchFrom(i) != 0; i++) {
      long call = fields.branchFrom(i);
      frames.add(sample.space.at(call), call, false, 0, Origin.BRANCH_RECORD);
    }
  }

  private End unwind(Sample sample, int room) {
    SampleRecord fields = sample.fields();
    Frames frames = sample.frames();
    if (room <= 0) {
      return End.MAX_STACK;
    }
    End end = unwinder.unwind(sample, room);
    if (end == End.UNMAPPED && fields.stackSize() == 0 && sample.record.isInKernel()) {
      // Within an exec the registers are those of a program that is gone. There is no user stack.
      frames.truncate(sample.firstUser);
      return End.CHAIN_END;
    } else if (frames.size() == sample.first) {
      frames.addCopy(sample.leaf, 1);
    }
    sample.unwound = true;
    return end;
  }
}
