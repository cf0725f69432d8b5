package dev.unspool.profile;

import dev.unspool.isa.Architecture;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.process.AddressSpace;
import dev.unspool.unwind.End;
import dev.unspool.unwind.Frames;
import dev.unspool.unwind.Origin;
import dev.unspool.unwind.Snapshot;
import dev.unspool.unwind.Tables;
import dev.unspool.unwind.Unwinder;
import org.jspecify.annotations.Nullable;

/** Makes a sample's stack from its call chain, branch records or dump. Each worker has one. */
final class StackBuilder {
  private final Unwinder unwinder;
  private final Snapshot snapshot = new Snapshot();
  private final @Nullable Architecture architecture;
  private final int maxDepth;

  StackBuilder(Tables tables, @Nullable Architecture architecture, int maxDepth) {
    this.unwinder = new Unwinder(tables);
    this.architecture = architecture;
    this.maxDepth = maxDepth;
  }

  /** The most frames that a sample's stack may have. */
  static int limit(Event event, int maxDepth) {
    return event.maxStack() == 0 ? maxDepth : Math.min(event.maxStack(), maxDepth);
  }

  void build(Sample sample) {
    Frames frames = sample.frames();
    long ip = sample.fields().ip();
    sample.leaf = frames.size();
    frames.add(sampledSpace(sample).at(ip), ip, false, 0, Origin.SAMPLED);
    sample.first = frames.size();
    sample.unwound = false;
    sample.end = maxDepth > 0 && sample.event.hasStacks() ? addStack(sample) : End.CHAIN_END;
    sample.depth = frames.size() - sample.first;
    if (sample.depth > maxDepth) {
      sample.depth = maxDepth;
      sample.end = End.MAX_STACK;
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
    int depth = sample.frames().size() - sample.first;
    boolean hasUserFrames = firstUser < sample.frames().size();
    if (StoredChain.isNote(fields.transaction())) {
      sample.unwound = hasUserFrames;
      return StoredChain.end(fields.transaction());
    } else if (event.hasBranchCallStack() && hasUserFrames) {
      sample.frames().truncate(firstUser + 1);
      addRecordedCalls(sample);
    } else if (fields.hasDump() && !hasUserFrames) {
      return unwind(sample, limit(event, maxDepth) - depth);
    } else if (event.maxStack() > 0 && depth >= event.maxStack()) {
      return End.MAX_STACK;
    }
    return End.CHAIN_END;
  }

  /** Adds the recorded chain, and gives the index at which its user frames start or would. */
  private static int addChain(Sample sample) {
    SampleRecord fields = sample.fields();
    Frames frames = sample.frames();
    boolean isOurs = StoredChain.isNote(fields.transaction());
    boolean inUser = !sample.record.isInKernel();
    AddressSpace space = sampledSpace(sample);
    int firstUser = frames.size();
    boolean startsPart = true;
    Origin callers = Origin.SAMPLED;
    int markers = 0;
    for (int i = 0; i < fields.chainLength(); i++) {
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
    for (int i = 0; i < fields.branchCount(); i++) {
      long call = fields.branchFrom(i);
      sample.frames().add(sample.space.at(call), call, false, 0, Origin.BRANCH_RECORD);
    }
  }

  private End unwind(Sample sample, int room) {
    SampleRecord fields = sample.fields();
    if (room <= 0) {
      return End.MAX_STACK;
    }
    sample.unwound = true;
    if (architecture == null) {
      if (sample.frames().size() == sample.first) {
        sample.frames().add(sample.space.at(fields.ip()), fields.ip(), false, 0, Origin.SAMPLED);
      }
      return End.NO_REGISTERS;
    }
    snapshot.setRegisters(
        architecture,
        fields.is64Bit(),
        fields.bytes(),
        sample.event.userRegisters(),
        fields.registersAt());
    snapshot.setStack(fields.stackAt(), fields.stackSize());
    return unwinder.unwind(sample.space, snapshot, room, sample.frames());
  }
}
