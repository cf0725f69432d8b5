package dev.unspool.runtime;

import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Section;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Architectures;
import dev.unspool.stack.Language;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The runtimes that are read. Every mapped file is asked about, so this reads only headers. */
public enum RuntimeKind {
  HOTSPOT(Language.JAVA),
  CPYTHON(Language.PYTHON),
  GO(null);

  /** The one architecture on which the layout of HotSpot's frames, and of Go's, is known. */
  public static final Architecture WALKED = Objects.requireNonNull(Architectures.named("x86_64"));

  /** Null if its frames are addresses in its files. */
  public final @Nullable Language language;

  RuntimeKind(@Nullable Language language) {
    this.language = language;
  }

  public static @Nullable RuntimeKind of(String path, ElfFile file) {
    if (Text.baseName(path).equals("libjvm.so")) {
      return HOTSPOT;
    }
    for (Section section : file.sections()) {
      if (section.name().equals(".PyRuntime")) {
        return CPYTHON;
      } else if (section.name().startsWith(".go") && !section.name().startsWith(".got")) {
        return WALKED.equals(file.architecture()) ? GO : null;
      }
    }
    return null;
  }
}
