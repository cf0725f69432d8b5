package dev.unspool.record.stop;

import com.carrotsearch.hppc.LongArrayList;
import dev.unspool.isa.Architectures;
import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.linux.ProcessStat;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.SyntheticSample;
import dev.unspool.record.event.CallGraph;
import dev.unspool.record.event.Planner;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Makes the sample that the kernel would have written of a thread that holds still. */
final class SampleMaker {
  private static final Stepping ISA = Architectures.host().stepping();
  private static final int DEEPEST_CHAIN = 4096;
  private static final long USUAL_DEPTH = Planner.kernelDepth();

  private SampleMaker() {}

  static SyntheticSample make(
      Event event, WatchedThread thread, ByteBuffer registers, Memory memory) {
    long pc = ISA.pc(registers);
    long sp = ISA.sp(registers);
    thread.process.cover(thread.tid, pc, sp);
    SyntheticSample sample = new SyntheticSample(event, thread.process.pid, thread.tid).at(pc);
    ProcessStat stat = event.has(SampleType.CPU) ? ProcessStat.of(thread.tid) : null;
    sample.onCpu(stat == null ? 0 : stat.cpu());
    byte[] stack = {};
    if (event.has(SampleType.STACK_USER)) {
      // A small size is a choice of the user's, or follows from the event's depth.
      int asked = (int) event.attr().get(Field.SAMPLE_STACK_USER);
      int size = thread.process.stackAbove(sp, thread.stackGuess);
      stack = read(sp, asked < CallGraph.MODEST_DUMP ? Math.min(asked, size) : size, memory);
    } else if (event.has(SampleType.CALLCHAIN)) {
      sample.withChain(
          chain(event.maxStack() > 0 ? event.maxStack() : USUAL_DEPTH, registers, memory));
    }
    thread.process.verify(thread.tid, pc, stack);
    return sample.withDump(true, values(event.userRegisters(), registers), stack);
  }

  private static byte[] values(long mask, ByteBuffer registers) {
    ByteBuffer out = ByteBuffer.allocate(8 * Long.bitCount(mask)).order(ByteOrder.nativeOrder());
    for (long left = mask; left != 0; left &= left - 1) {
      out.putLong(ISA.sampled(registers, Long.numberOfTrailingZeros(left)));
    }
    return out.array();
  }

  private static byte[] read(long address, int size, Memory memory) {
    ByteBuffer stack = ByteBuffer.allocate(size);
    for (int got = Tracer.READ_SIZE; got == Tracer.READ_SIZE && stack.hasRemaining(); ) {
      ByteBuffer part =
          memory.read(address + stack.position(), Math.min(stack.remaining(), Tracer.READ_SIZE));
      got = part.remaining();
      stack.put(part);
    }
    return stack.hasRemaining() ? Arrays.copyOf(stack.array(), stack.position()) : stack.array();
  }

  private static long[] chain(long depth, ByteBuffer registers, Memory memory) {
    LongArrayList frames = LongArrayList.from(ISA.pc(registers));
    long least = ISA.sp(registers);
    long fp = ISA.fp(registers);
    while (frames.size() < Math.min(depth, DEEPEST_CHAIN) && fp >= least) {
      ByteBuffer frame = memory.read(fp, 16);
      if (frame.remaining() < 16) {
        break;
      }
      frames.add(ISA.plain(frame.getLong(8)));
      least = fp + 16;
      fp = frame.getLong(0);
    }
    return frames.toArray();
  }
}
