package dev.unspool.isa;

import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Executable bytes, by virtual address. Reading elsewhere throws {@link Malformed}. */
public abstract class Code {
  /** Bytes that lie together. Instructions are little-endian even where data is not. */
  public record Part(long address, ByteBuffer bytes) {
    public Part {
      bytes = bytes.slice().order(ByteOrder.LITTLE_ENDIAN);
    }

    public boolean holds(long wanted, int size) {
      return wanted - address >= 0 && wanted - address <= bytes.limit() - size;
    }
  }

  public static Code of(long address, ByteBuffer bytes) {
    return of(List.of(new Part(address, bytes)));
  }

  public static Code of(List<Part> list) {
    Part[] parts = list.toArray(new Part[0]);
    return new Code() {
      @Override
      protected @Nullable Part find(long address, int size) {
        for (Part part : parts) {
          if (part.holds(address, size)) {
            return part;
          }
        }
        return null;
      }
    };
  }

  /** The part that has all of these bytes. No more are asked for than a few instructions have. */
  protected abstract @Nullable Part find(long address, int size);

  public final boolean holds(long address, int size) {
    return find(address, size) != null;
  }

  public final int u8(long address) {
    Part part = part(address, 1);
    return part.bytes().get((int) (address - part.address())) & 0xff;
  }

  public final int u16(long address) {
    Part part = part(address, 2);
    return part.bytes().getShort((int) (address - part.address())) & 0xffff;
  }

  public final int s32(long address) {
    Part part = part(address, 4);
    return part.bytes().getInt((int) (address - part.address()));
  }

  /** Whether these bytes lie at the address. */
  public final boolean matches(long address, byte[] expected) {
    boolean same = holds(address, expected.length);
    for (int i = 0; same && i < expected.length; i++) {
      same = (byte) u8(address + i) == expected[i];
    }
    return same;
  }

  private Part part(long address, int size) {
    Part part = find(address, size);
    if (part == null) {
      throw new Malformed("no code at 0x" + Long.toHexString(address));
    }
    return part;
  }
}
