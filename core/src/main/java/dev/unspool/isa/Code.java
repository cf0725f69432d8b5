package dev.unspool.isa;

import dev.unspool.base.Malformed;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Segment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/** A binary's executable bytes, by virtual address. Reading elsewhere throws {@link Malformed}. */
public final class Code {
  private record Part(long address, ByteBuffer bytes) {
    boolean holds(long wanted, int size) {
      return wanted - address >= 0 && wanted - address <= bytes.limit() - size;
    }
  }

  private final List<Part> parts = new ArrayList<>();

  public Code(ElfFile file) {
    for (Segment segment : file.segments()) {
      if (segment.isCode() && file.content().holds(segment.offset(), segment.size())) {
        add(segment.address(), file.bytes(segment));
      }
    }
  }

  public Code(long address, ByteBuffer bytes) {
    add(address, bytes.slice());
  }

  /** Instructions are little-endian even where data is not. */
  private void add(long address, ByteBuffer bytes) {
    parts.add(new Part(address, bytes.order(ByteOrder.LITTLE_ENDIAN)));
  }

  public boolean holds(long address, int size) {
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).holds(address, size)) {
        return true;
      }
    }
    return false;
  }

  public int u8(long address) {
    Part part = part(address, 1);
    return part.bytes().get((int) (address - part.address())) & 0xff;
  }

  public int u16(long address) {
    Part part = part(address, 2);
    return part.bytes().getShort((int) (address - part.address())) & 0xffff;
  }

  public int s32(long address) {
    Part part = part(address, 4);
    return part.bytes().getInt((int) (address - part.address()));
  }

  /** Whether these bytes lie at the address. */
  public boolean matches(long address, byte[] expected) {
    boolean same = holds(address, expected.length);
    for (int i = 0; same && i < expected.length; i++) {
      same = (byte) u8(address + i) == expected[i];
    }
    return same;
  }

  private Part part(long address, int size) {
    for (int i = 0; i < parts.size(); i++) {
      if (parts.get(i).holds(address, size)) {
        return parts.get(i);
      }
    }
    throw new Malformed("no code at 0x" + Long.toHexString(address));
  }
}
