package dev.unspool.runtime;

import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import dev.unspool.stack.Language;
import org.jspecify.annotations.Nullable;

/** The runtimes that are read. Every mapped file is asked about, so this reads only headers. */
public enum RuntimeKind {
  HOTSPOT(Language.JAVA);

  /** Null if its frames are addresses in its files. */
  public final @Nullable Language language;

  RuntimeKind(@Nullable Language language) {
    this.language = language;
  }

  public static @Nullable RuntimeKind of(String path, ElfFile file) {
    return Text.baseName(path).equals("libjvm.so") ? HOTSPOT : null;
  }
}
