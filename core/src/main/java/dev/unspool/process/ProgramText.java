package dev.unspool.process;

import dev.unspool.elf.Image;
import dev.unspool.elf.MappedCode;
import org.jspecify.annotations.Nullable;

/**
 * The code of a process's main program, which unlike a library cannot be unloaded. So anonymous
 * memory that takes its place holds the same bytes, as when a program moves itself to huge pages.
 *
 * @param text from the start of its first executable mapping to the end of its last
 */
public record ProgramText(Mapping text) {
  /** With a further mapping of the process. */
  ProgramText with(Mapping added) {
    return continuesIn(added) ? new ProgramText(text.between(text.start(), added.end())) : this;
  }

  /** Whether a mapping is a later part of the same load of the program. */
  @SuppressWarnings("ReferenceEquality") // a binary exists once
  private boolean continuesIn(Mapping later) {
    return later.binary() == text.binary()
        && later.start() >= text.end()
        && later.start() - later.fileOffset() == text.start() - text.fileOffset();
  }

  /** The program's mapping of these addresses, if its file has code for them all. */
  public @Nullable Mapping between(long start, long end) {
    if (start < text.start() || end > text.end()) {
      return null;
    }
    Mapping part = text.between(start, end);
    Image image = text.binary().image();
    MappedCode code = new MappedCode(start, end - start, part.fileOffset());
    return image != null && code.isCodeOf(image.file()) ? part : null;
  }
}
