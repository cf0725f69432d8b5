package dev.unspool.record.mapping;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.perfdata.MmapRecord;
import org.junit.jupiter.api.Test;

class LiveTasksTest {
  private static MmapRecord mapping(long start, long length, String name) {
    var file = new MmapRecord.FileId(0, 0, 0, 0, "");
    return new MmapRecord(7, 7, start, length, 0, file, MmapRecord.EXECUTE, false, name);
  }

  @Test
  void aMappingReplacesJustWhatItOverlaps() {
    LiveTasks tasks = new LiveTasks();
    tasks.map(mapping(0x1000, 0x5000, "program"));
    tasks.map(mapping(0xffff_ffff_ff60_0000L, 0x1000, "[vsyscall]"));
    tasks.map(mapping(0x2000, 0x1000, "gone"));
    tasks.map(mapping(0x2000, 0x2000, "anon"));

    assertThat(tasks.overlapping(mapping(0x1800, -0x2000, "all")))
        .map(one -> "%x-%x %s+%x".formatted(one.start(), one.end(), one.name(), one.offset()))
        .containsExactly(
            "1000-2000 program+0",
            "2000-4000 anon+0",
            "4000-6000 program+3000",
            "ffffffffff600000-ffffffffff601000 [vsyscall]+0");
  }
}
