package dev.unspool.record.mapping;

import dev.unspool.base.Lazy;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.Image;
import dev.unspool.elf.JitDump;
import dev.unspool.elf.MappedCode;
import dev.unspool.elf.Sighting;
import dev.unspool.finder.Vdso;
import dev.unspool.linux.EventClock;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordSource;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.pipeline.MappedBinaries;
import dev.unspool.process.ProgramText;
import dev.unspool.record.mapping.Examiner.Elf;
import dev.unspool.record.mapping.Examiner.Finding;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Rewrites MMAP2 records to say which bytes were mapped, while the process can still be asked. A
 * file gets its {@link Fingerprint}, a library in a zip file its own name, and code that was moved
 * to other memory its file. Readers, perf among them, then see ordinary mappings.
 */
public final class MappingCorrector implements RecordSource {
  private final RecordSource source;
  private final Events events;
  private final MappedBinaries binaries;
  private final EventClock clock;
  private final boolean withBuildIds;
  private final Examiner examiner = new Examiner();
  private final Lazy<MovedCode> moved = new Lazy<>(MovedCode::new);
  private final LiveTasks loaded = new LiveTasks(); // is told only of the mappings of ELF files
  private final ArrayDeque<RawRecord> pending = new ArrayDeque<>();
  private @Nullable ElfFile narrowVdso;

  /** The files that it opens go to {@code binaries}, since their paths may soon lead nowhere. */
  public MappingCorrector(
      RecordSource source,
      Header header,
      Binaries binaries,
      EventClock clock,
      boolean withBuildIds) {
    this.source = source;
    this.events = header.events();
    this.binaries = new MappedBinaries(header, binaries);
    this.clock = clock;
    this.withBuildIds = withBuildIds;
  }

  @Override
  public @Nullable RawRecord next() {
    RawRecord record = pending.isEmpty() ? source.next() : null;
    if (record == null) {
      return pending.poll();
    } else if (record.type() != RecordType.MMAP2) {
      loaded.apply(record);
      return record;
    }
    MmapRecord mmap = MmapRecord.of(record);
    boolean isCode = mmap.isExecutable() && !record.isInKernel() && !JitDump.isNamed(mmap.name());
    List<MmapRecord> corrected = isCode ? correct(mmap, events.timeOf(record)) : List.of();
    if (corrected.isEmpty()) {
      return record;
    }
    MmapRecord first = corrected.getFirst();
    if (corrected.size() == 1
        && first.name().equals(mmap.name())
        && first.file().buildId().equals(mmap.file().buildId())) {
      first.file().putFingerprint(record.bytes(), record.at()); // the usual case
      return record;
    }
    for (MmapRecord part : corrected) {
      pending.add(SyntheticRecords.inPlaceOf(record, events, part));
    }
    record.release();
    return pending.poll();
  }

  /** The records to take its place, or none if it stays. */
  private List<MmapRecord> correct(MmapRecord mmap, long time) {
    if (MappedBinaries.isNarrow(mmap)) {
      ElfFile vdso = narrowVdso != null ? narrowVdso : Vdso.of(Integer.toString(mmap.pid()));
      narrowVdso = vdso;
      return vdso == null ? List.of() : List.of(supply(mmap, vdso));
    } else if (!mmap.hasFile() && !mmap.isMemfd()) {
      return mmap.isAnonymous() ? movedInto(mmap) : List.of();
    }
    Finding finding = examiner.examine(mmap, time > 0 ? clock.timeOfDay(time) : Long.MAX_VALUE);
    Elf elf = finding.elf();
    if (elf != null) {
      MmapRecord identified = supply(identified(finding.mmap(), elf), elf.file());
      loaded.map(identified);
      return List.of(identified);
    } else if (!mmap.file().buildId().isEmpty()) {
      return List.of(); // readers will look for that build
    }
    List<MmapRecord> parts = movedInto(mmap);
    return parts.isEmpty() && !finding.isReached() && !mmap.isMemfd()
        ? List.of(ofNoFile(mmap))
        : parts;
  }

  private MmapRecord identified(MmapRecord mmap, Elf elf) {
    BuildId id = elf.file().buildId();
    if (id != null && !withBuildIds) {
      return mmap;
    }
    // What is now said of the file keeps it apart from its successor at that path.
    String name = mmap.isMemfd() ? mmap.name() : mmap.name().replace(MmapRecord.DELETED, "");
    return mmap.showing(
        name, mmap.offset(), mmap.file().with(id == null ? "" : id.hex(), elf.fingerprint()));
  }

  private MmapRecord supply(MmapRecord mmap, ElfFile file) {
    binaryOf(mmap).supply(file);
    return mmap;
  }

  private Binary binaryOf(MmapRecord mmap) {
    return binaries.of(mmap, Sighting.in(mmap.pid()));
  }

  private static MmapRecord ofNoFile(MmapRecord mmap) {
    return mmap.with(mmap.file().with("", Fingerprint.UNKNOWN));
  }

  /** Memory that lies where a file's code did is that code as far as it has the same bytes. */
  private List<MmapRecord> movedInto(MmapRecord memory) {
    List<MmapRecord> earlier = loaded.overlapping(memory);
    List<MmapRecord> parts = new ArrayList<>();
    for (MmapRecord old : earlier) {
      long start = Math.max(old.start(), memory.start());
      MmapRecord part =
          memory
              .between(start, Math.min(old.end(), memory.end()))
              .showing(old.name(), old.offset() + (start - old.start()), old.file());
      Image image = binaryOf(old).image();
      if (image != null) {
        List<MmapRecord> same = moved.get().unchangedParts(part, image.file());
        if (same == null && part.length() == memory.length() && isProgramText(part, image.file())) {
          same = List.of(part);
        }
        parts.addAll(same == null ? List.of() : same);
      }
    }
    if (!earlier.isEmpty() && (parts.isEmpty() || parts.getFirst().length() < memory.length())) {
      parts.addFirst(ofNoFile(memory));
    }
    return parts;
  }

  /** Of a process that is gone we can assume only what a reader would: see {@link ProgramText}. */
  private boolean isProgramText(MmapRecord part, ElfFile file) {
    return part.name().equals(loaded.programOf(part.pid()))
        && new MappedCode(part.start(), part.length(), part.offset()).isCodeOf(file);
  }
}
