package dev.unspool.pipeline;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.perfdata.SampleType;
import dev.unspool.stack.End;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SampledStack;
import dev.unspool.testing.MadeRecording;
import dev.unspool.unwind.Frames;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class StoredChainTest {
  private static String describe(SampledStack frames, int frame) {
    return frames.address(frame) + " " + frames.origin(frame) + " " + frames.isReturn(frame);
  }

  @Test
  void everyEndOriginAndSignalFrameSurvivesInAnOrdinarySample() {
    Random random = new Random(1);
    MadeRecording made =
        new MadeRecording().event(SampleType.CALLCHAIN | SampleType.TRANSACTION, 0);
    List<String> written = new ArrayList<>();
    for (int time = 1; time <= 1000; time++) {
      Frames frames = new Frames();
      Sample sample = new Sample(frames, 0);
      List<String> stack = new ArrayList<>();
      for (int frame = 0, depth = 1 + random.nextInt(9); frame < depth; frame++) {
        Origin origin = Origin.values()[frame == 0 ? 0 : random.nextInt(1, Origin.values().length)];
        frames.add(null, 1 + random.nextInt(999), frame > 0 && random.nextInt(5) > 0, 0, origin);
        stack.add(describe(sample.stack(), frame));
      }
      End end = End.values()[random.nextInt(End.values().length)];
      ByteBuffer chain = ByteBuffer.allocate(2048).order(ByteOrder.LITTLE_ENDIAN);
      assertThat(StoredChain.putUserFrames(sample, 0, frames.size(), chain))
          .isEqualTo(frames.size());
      byte[] entries = Arrays.copyOf(chain.array(), chain.position());
      made.sample(1, 5, time, 1, entries.length / 8L, entries, StoredChain.note(end));
      written.add(end + " " + stack);
    }
    assertThat(
            new Reader(made.asFile(8))
                .each(s -> s.end() + " " + Reader.stack(s, (t, i) -> describe(t.stack(), i))))
        .isEqualTo(written);
  }
}
