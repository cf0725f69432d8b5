package dev.unspool.analysis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.MappedFile;
import dev.unspool.base.Text;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.PerfData;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.BranchCounts;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.testing.MadeRecording;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BranchLogTest {
  @Test
  void generatedCodeIsNamedAfterABranchFromTheMemoryAroundIt(@TempDir Path dir) throws IOException {
    Path dump = Files.write(dir.resolve("jit-5.dump"), jitDump(0x1000, "compiled"));
    byte[] recording =
        new MadeRecording()
            .event(SampleType.BRANCH_STACK, 0)
            .mmap(5, 1, 0x1000, 0x1000, "//anon")
            .mmap(5, 2, 0x8000, 0x1000, dump.toString())
            .sample(1, 5, 1_000_000_000, 0x1004, 1L, 0x1800L, 0x1000L, 0L)
            .asFile(8);
    PerfData data = PerfData.of(MappedFile.of(ByteBuffer.wrap(recording)));
    Analysis analysis = new Analysis(data, BinaryFinder.local(), null, null);
    BranchLog log = new BranchLog(analysis.frames());
    analysis.run(StackOptions.WHOLE, SampleFilter.ALL, log, _ -> {});

    Names names = analysis.names(null, false);
    assertThat(names.of(log.from(0)).function()).isEqualTo(Location.UNKNOWN);
    assertThat(names.of(log.to(0)).function()).isEqualTo("compiled");
  }

  @Test
  void aBranchOnTheWrongPathNeverRan() {
    long wrongPath = 1L << 24;
    long retired = 3L << 24;
    byte[] recording =
        new MadeRecording()
            .event(SampleType.BRANCH_STACK, 0)
            .with(Attr.Field.BRANCH_SAMPLE_TYPE, 8)
            .mmap(5, 1, 0x1000, 0x1000, "/absent")
            .sample(
                1, 5, 2, 0x1004, 3L, 0x1060L, 0x1070L, retired, 0x1030L, 0x1900L, wrongPath,
                0x1010L, 0x1020L, retired)
            .asFile(8);
    PerfData data = PerfData.of(MappedFile.of(ByteBuffer.wrap(recording)));
    Analysis analysis = new Analysis(data, BinaryFinder.local(), null, null);
    BranchLog log = new BranchLog(analysis.frames());
    BranchCounts counts = new BranchCounts();
    analysis.run(
        StackOptions.WHOLE,
        SampleFilter.ALL,
        log.and(new BranchCounter(counts, analysis.frames())),
        _ -> {});

    assertThat(List.of(log.branchCount(), counts.branches.size(), counts.ranges.size()))
        .containsExactly(2, 2, 1);
    assertThat(List.of(counts.ranges.from(0), counts.ranges.to(0)))
        .extracting(analysis.frames()::address)
        .containsExactly(0x20L, 0x60L);
  }

  /** A header for x86-64, and the load of 16 bytes of code. */
  private static byte[] jitDump(long address, String name) {
    int size = 56 + name.length() + 1 + 16;
    ByteBuffer dump = ByteBuffer.allocate(40 + size).order(ByteOrder.LITTLE_ENDIAN);
    dump.putInt(0x4a695444).putInt(1).putInt(40).putInt(62).position(40);
    dump.putInt(0).putInt(size).putLong(1).putInt(5).putInt(5);
    return dump.putLong(address)
        .putLong(address)
        .putLong(16)
        .putLong(1)
        .put(Text.encode(name))
        .array();
  }
}
