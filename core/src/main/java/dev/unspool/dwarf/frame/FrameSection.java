package dev.unspool.dwarf.frame;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The entries of {@code .eh_frame} or {@code .debug_frame}, each read when it is asked for. */
final class FrameSection {
  /** What the functions of one compiler run share. */
  record Cie(
      long codeFactor,
      long dataFactor,
      int returnRegister,
      int addressSize,
      int pointerEncoding,
      boolean hasAugmentationData,
      boolean isSignalFrame,
      int programStart,
      int programEnd) {}

  /** The description of one function. */
  record Fde(Cie cie, long start, long size, int programStart, int programEnd) {
    int programSize() {
      return programEnd - programStart;
    }

    boolean covers(long address) {
      return Long.compareUnsigned(address - start, size) < 0;
    }
  }

  private static final long LONG_FORMAT = 0xffffffffL;

  private final ByteBuffer bytes;
  private final long address;
  private final int wordSize;
  private final boolean isEh;
  private final Map<Long, Cie> cies = new ConcurrentHashMap<>();

  FrameSection(ByteBuffer bytes, long address, int wordSize, boolean isEh) {
    this.bytes = bytes;
    this.address = address;
    this.wordSize = wordSize;
    this.isEh = isEh;
  }

  long address() {
    return address;
  }

  int size() {
    return bytes.limit();
  }

  Cursor between(int start, int end) {
    return new Cursor(bytes, start, end);
  }

  /** The offset of the entry after the one at this offset. */
  int next(int offset) {
    return entry(offset).limit();
  }

  /** The entry at an offset, unless it is a CIE or a terminator. */
  @Nullable Fde fdeAt(long offset) {
    Cursor in = entry(offset);
    if (!in.hasRemaining()) {
      return null;
    }
    int linkAt = in.position();
    long link = readLink(in, offset);
    if (isCie(link)) {
      return null;
    }
    Cie cie = cie(isEh ? linkAt - link : link);
    long start = pointer(in, cie);
    long size = Pointers.number(in, cie.pointerEncoding(), cie.addressSize());
    if (cie.hasAugmentationData()) {
      in.skip(in.uleb());
    }
    return new Fde(cie, start, size, in.position(), in.limit());
  }

  long pointer(Cursor in, Cie cie) {
    return Pointers.read(in, cie.pointerEncoding(), cie.addressSize(), address);
  }

  private Cursor entry(long offset) {
    Cursor in = Cursor.at(bytes, offset);
    long length = in.u32();
    return in.take(length == LONG_FORMAT ? in.u64() : length);
  }

  private long readLink(Cursor in, long entry) {
    return !isEh && in.position() - entry > Integer.BYTES ? in.u64() : in.s32();
  }

  private boolean isCie(long link) {
    return link == (isEh ? 0 : -1);
  }

  private Cie cie(long offset) {
    Cie cie = cies.get(offset);
    if (cie == null) {
      cie = readCie(offset);
      cies.put(offset, cie);
    }
    return cie;
  }

  private Cie readCie(long offset) {
    Cursor in = entry(offset);
    if (!isCie(readLink(in, offset))) {
      throw new Malformed("an FDE refers to no CIE");
    }
    int version = in.u8();
    String augmentation = in.string();
    boolean hasData = augmentation.startsWith("z");
    if (augmentation.equals("eh")) {
      in.skip(wordSize);
    } else if (!hasData && !augmentation.isEmpty() && !augmentation.equals("S")) {
      throw new Malformed("a CIE with the augmentation " + augmentation);
    }
    if (version < 1 || version > 4) {
      throw new Malformed("a CIE of version " + version);
    }
    int addressSize = version == 4 ? in.u8() : wordSize;
    if (version == 4 && in.u8() != 0) {
      throw new Malformed("a CIE with segment selectors");
    }
    long codeFactor = in.uleb();
    long dataFactor = in.sleb();
    long returnRegister = version == 1 ? in.u8() : in.uleb();
    if (returnRegister < 0 || returnRegister >= Row.REGISTERS) {
      throw new Malformed("a return address in register " + returnRegister);
    }
    int encoding = hasData ? pointerEncoding(augmentation, in.take(in.uleb())) : Pointers.ABSOLUTE;
    return new Cie(
        codeFactor,
        dataFactor,
        (int) returnRegister,
        addressSize,
        encoding,
        hasData,
        augmentation.indexOf('S') >= 0,
        in.position(),
        in.limit());
  }

  private int pointerEncoding(String augmentation, Cursor data) {
    for (int i = 1; i < augmentation.length(); i++) {
      switch (augmentation.charAt(i)) {
        case 'R' -> {
          return data.u8();
        }
        case 'P' -> Pointers.number(data, data.u8(), wordSize);
        case 'L' -> data.skip(1);
        default -> {} // S, B and G have no data
      }
    }
    return Pointers.ABSOLUTE;
  }
}
