package dev.unspool.record.store;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.elf.Binaries;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Chunk;
import dev.unspool.perfdata.Context;
import dev.unspool.perfdata.Damage;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.Payload;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SampleRecord;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.KernelListener;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.StackOptions;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Few machines record branches, so the sample is made up. */
class SampleEncoderTest {
  private static RawRecord recordIn(ByteBuffer bytes) {
    bytes.order(ByteOrder.nativeOrder());
    return new RawRecord.Pool().take(new Chunk(bytes, null), 0, RawRecord.sizeAt(bytes, 0), 0);
  }

  @Test
  void chainAndBranchesAreCutEachToItsOwnDepth() {
    long type =
        SampleType.CALLCHAIN | SampleType.RAW | SampleType.BRANCH_STACK | SampleType.DATA_SRC;
    Header header = new Header(ByteOrder.nativeOrder());
    Attr attr = Attr.empty().with(Field.SAMPLE_TYPE, type).with(Field.SAMPLE_MAX_STACK, 3);
    Event event = header.events().add(attr, new long[0]);
    Payload body =
        new Payload().u64(7).words(new long[] {Context.KERNEL, -9000, Context.USER, 1, 2, 3, 4});
    body.u32(4).u32(77).u64(5);
    IntStream.range(0, 5).forEach(i -> body.u64(100 + i).u64(200 + i).u64(0));
    byte[] bytes =
        new Payload().record(RecordType.SAMPLE, RawRecord.USER_MODE, body.u64(42)).toBytes();
    ArrayDeque<RawRecord> records = new ArrayDeque<>(List.of(recordIn(ByteBuffer.wrap(bytes))));

    ByteBuffer out = ByteBuffer.allocate(1 << 16).order(ByteOrder.nativeOrder());
    new Pipeline(
            InputMode.STORED,
            header,
            new Binaries(BinaryFinder.local()),
            KernelListener.NONE,
            StackOptions.WHOLE,
            SampleFilter.ALL,
            sample -> new SampleEncoder(event, attr, 2).encode(sample, out))
        .run(records::poll, new Damage());

    SampleRecord stored = new SampleRecord();
    stored.parse(recordIn(out), event);
    assertThat(IntStream.range(0, stored.chainLength()).mapToLong(stored::chain))
        .containsExactly(Context.KERNEL, -9000L, Context.USER, 1L, 2L);
    assertThat(IntStream.range(0, stored.branchCount()).mapToLong(stored::branchFrom))
        .containsExactly(100L, 101L);
    assertThat(stored.raw().getInt()).isEqualTo(77);
    assertThat(stored.dataSource()).isEqualTo(42);
  }
}
