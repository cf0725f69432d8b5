package dev.unspool.record.capture;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.Payload;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

class CopierTest {
  private static final int DUMP = 16 << 10;
  private static final long LIMIT = 4L * Backlog.CHUNK_SIZE;

  private final Events events = new Events();
  private final Event event =
      events.add(
          Attr.empty()
              .with(Field.SAMPLE_TYPE, SampleType.IP | SampleType.STACK_USER | SampleType.DATA_SRC),
          new long[0]);
  private final Backlog backlog = new Backlog();
  private final Copier copier = new Copier(events, backlog, LIMIT);
  private final Chunk ring =
      new Chunk(ByteBuffer.allocateDirect(1 << 16).order(ByteOrder.nativeOrder()), null);
  private long head;

  private void send(int type, Payload body) {
    byte[] record = new Payload().record(type, 0, body).toBytes();
    for (int i = 0; i < record.length; i++) {
      ring.bytes().put((int) ((head + i) % ring.bytes().capacity()), record[i]);
    }
    assertThat(copier.copy(ring, head)).isEqualTo(record.length);
    head += record.length;
    backlog.publish();
  }

  private void sendSample(long ip, byte[] stack) {
    Payload body = new Payload().u64(ip).u64(DUMP).bytes(Arrays.copyOf(stack, DUMP));
    send(RecordType.SAMPLE, body.u64(stack.length).u64(~ip));
  }

  @Test
  void onlyTheFilledPartOfADumpIsCopiedAcrossEverySeam() {
    Random random = new Random(1);
    SampleRecord fields = new SampleRecord();
    for (int i = 0; i < 1000; i++) {
      byte[] stack = new byte[i % 100 == 0 ? i / 100 : random.nextInt(DUMP + 1)];
      random.nextBytes(stack);
      sendSample(i, stack);
      RawRecord record = backlog.next();
      fields.parse(record, event);
      assertThat(List.of(fields.ip(), fields.dataSource())).containsExactly((long) i, ~(long) i);
      assertThat(record.bytes().slice(fields.stackAt(), fields.stackSize()))
          .isEqualTo(ByteBuffer.wrap(stack));
      assertThat(record.size()).isLessThan(stack.length + 56);
      record.release();
    }
    assertThat(backlog.bytesHeld()).isEqualTo(Backlog.CHUNK_SIZE);
    assertThat(copier.losses(0, false)).isEqualTo(new Losses(0, 0, 0, 0, 0));
  }

  @Test
  void overloadShortensThenDropsSamplesButNothingElse() {
    int sent = 1000;
    for (int i = 0; i < sent; i++) {
      sendSample(i, new byte[DUMP]);
      send(RecordType.COMM, new Payload().u64(i));
    }
    backlog.end();
    List<Integer> dumps = new ArrayList<>();
    int others = 0;
    SampleRecord fields = new SampleRecord();
    for (RawRecord record; (record = backlog.next()) != null; record.release()) {
      if (record.type() == RecordType.SAMPLE) {
        fields.parse(record, event);
        dumps.add(fields.stackSize());
      } else {
        others++;
      }
    }
    Losses losses = copier.losses(0, false);
    assertThat(others).isEqualTo(sent);
    assertThat(losses.dropped()).isPositive().isEqualTo(sent - dumps.size());
    assertThat(dumps.stream().distinct()).containsExactly(DUMP, Copier.SHORT_DUMP);
    assertThat(dumps.stream().filter(size -> size < DUMP)).hasSize((int) losses.shortened());
  }
}
