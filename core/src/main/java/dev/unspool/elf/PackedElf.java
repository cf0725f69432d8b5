package dev.unspool.elf;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.MappedFile;
import dev.unspool.base.TreePath;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.GZIPInputStream;
import org.tukaani.xz.XZInputStream;

/** Unpacks whole ELF files: MiniDebugInfo, and kernel modules as distributions ship them. */
public final class PackedElf {
  private static final int MAX_BYTES = 512 << 20;
  private static final int MAX_XZ_MEMORY_KIB = 128 << 10;

  private PackedElf() {}

  public static boolean isPackedModule(String path) {
    return path.endsWith(".ko.xz") || path.endsWith(".ko.zst") || path.endsWith(".ko.gz");
  }

  static MappedFile module(TreePath place) throws IOException {
    String path = place.path();
    MappedFile file = place.open();
    ByteBuffer packed = file.window(0, file.size(), ByteOrder.BIG_ENDIAN);
    return unpack(packed, path.substring(path.lastIndexOf('.') + 1));
  }

  static MappedFile unpack(ByteBuffer packed, String method) {
    if (packed.limit() > MAX_BYTES) {
      throw tooLarge();
    }
    InputStream source = new ByteArrayInputStream(new Cursor(packed).copy(packed.limit()));
    try (InputStream in =
        switch (method) {
          case "xz" -> new XZInputStream(source, MAX_XZ_MEMORY_KIB);
          case "zst" -> new ZstdInputStreamNoFinalizer(source);
          default -> new GZIPInputStream(source);
        }) {
      byte[] plain = in.readNBytes(MAX_BYTES);
      if (in.read() >= 0) {
        throw tooLarge();
      }
      return MappedFile.of(ByteBuffer.wrap(plain));
    } catch (IOException problem) {
      throw new Malformed("a packed file is damaged: " + problem.getMessage());
    }
  }

  private static Malformed tooLarge() {
    return new Malformed("a packed file is over the limit of " + (MAX_BYTES >> 20) + " MiB");
  }
}
