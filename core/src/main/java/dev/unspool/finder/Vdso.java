package dev.unspool.finder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.elf.ElfFile;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/** The kernel's shared object, which no file holds: it is copied out of a running process. */
public final class Vdso {
  private Vdso() {}

  /** {@code process} is a pid or "self". */
  public static @Nullable ElfFile of(String process) {
    Path proc = Path.of("/proc", process);
    try (FileChannel memory = FileChannel.open(proc.resolve("mem"))) {
      for (String line : Files.readAllLines(proc.resolve("maps"), ISO_8859_1)) {
        if (line.endsWith(" [vdso]")) {
          int dash = line.indexOf('-');
          long start = Long.parseUnsignedLong(line, 0, dash, 16);
          long end = Long.parseUnsignedLong(line, dash + 1, line.indexOf(' '), 16);
          ByteBuffer image = ByteBuffer.allocateDirect((int) (end - start));
          memory.read(image, start);
          return ElfFile.of(MappedFile.of(image.flip()));
        }
      }
      return null;
    } catch (IOException | Malformed gone) {
      return null;
    }
  }
}
