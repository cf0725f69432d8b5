package dev.unspool.unwind.table;

import dev.unspool.dwarf.frame.CfiTable;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.isa.Architecture;
import org.jspecify.annotations.Nullable;

/** The kinds of table, in the order in which they are asked. Each is opened only in its turn. */
public enum TableKind {
  EH_FRAME(".eh_frame"),
  /** Before {@code .debug_frame}, which Go compresses and in which it marks no roots. */
  GO("Go's function table"),
  SFRAME(".sframe"),
  DEBUG_FRAME(".debug_frame"),
  DEBUG_FILE("the debug file's .debug_frame"),
  /** Last, because it describes only the bodies of functions. */
  EXCEPTION_INDEX(".ARM.exidx");

  private final String label;

  TableKind(String label) {
    this.label = label;
  }

  /** Throws {@link dev.unspool.base.Malformed} for a table that cannot be read at all. */
  public @Nullable UnwindTable open(Image image, Architecture architecture) {
    ElfFile file = image.file();
    return switch (this) {
      case EH_FRAME -> DwarfTable.of(CfiTable.ehFrame(file));
      case GO -> GoFrames.of(file, architecture);
      case SFRAME -> SFrame.of(file, architecture);
      case DEBUG_FRAME -> DwarfTable.of(CfiTable.debugFrame(file));
      case DEBUG_FILE -> {
        ElfFile debug = image.debugFile();
        yield debug == null ? null : DwarfTable.of(CfiTable.debugFrame(debug));
      }
      case EXCEPTION_INDEX -> ExceptionIndex.of(file, architecture);
    };
  }

  public boolean tellsExtents() {
    return this == EH_FRAME || this == DEBUG_FRAME || this == DEBUG_FILE;
  }

  public String label() {
    return label;
  }
}
