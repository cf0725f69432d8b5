package dev.unspool.isa.x86;

import static dev.unspool.isa.x86.X86Encoding.TWO_BYTE;

import dev.unspool.isa.Code;
import dev.unspool.isa.Emulator;
import dev.unspool.isa.Memory;
import dev.unspool.isa.Stepping;
import dev.unspool.isa.Transfer;
import dev.unspool.isa.Transfer.Kind;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** x86-64. */
final class X86Stepping implements Stepping {

  @Override
  public int registersSize() {
    return UserRegisters.SIZE;
  }

  @Override
  public int floatsSize() {
    return UserRegisters.FLOATS_SIZE;
  }

  @Override
  public long pc(ByteBuffer registers) {
    return registers.getLong(UserRegisters.IP);
  }

  @Override
  public long sp(ByteBuffer registers) {
    return registers.getLong(UserRegisters.SP);
  }

  @Override
  public long fp(ByteBuffer registers) {
    return registers.getLong(UserRegisters.BP);
  }

  @Override
  public long sampled(ByteBuffer registers, int bit) {
    int at = UserRegisters.sampled(bit);
    return at < 0 ? -1 : registers.getLong(at);
  }

  @Override
  public ByteBuffer registersAt(long pc, long sp) {
    byte[] unknown = new byte[registersSize()];
    Arrays.fill(unknown, (byte) -1);
    ByteBuffer registers = ByteBuffer.wrap(unknown).order(ByteOrder.nativeOrder());
    return registers.putLong(UserRegisters.IP, pc).putLong(UserRegisters.SP, sp);
  }

  @Override
  public long plain(long pointer) {
    return pointer;
  }

  @Override
  public boolean stepsPastBreakpoints() {
    return false;
  }

  @Override
  public int breakpointLength() {
    return Long.BYTES;
  }

  @Override
  public Transfer decode(Code code, long address) {
    return transferOf(new X86Encoding(code, address, true), address);
  }

  static Transfer transferOf(X86Encoding in, long address) {
    return new Transfer(kind(in), address, in.next, in.next + in.immediate);
  }

  private static Kind kind(X86Encoding in) {
    return switch (in.opcode) {
      case 0xc2, 0xc3 -> Kind.RETURN;
      case 0xe8 -> Kind.CALL;
      case 0xe9, 0xeb -> Kind.JUMP;
      case 0xe0, 0xe1, 0xe2, 0xe3 -> Kind.CONDITIONAL;
      case TWO_BYTE + 0x05 -> Kind.SYSTEM_CALL;
      case 0xff ->
          switch (in.operation()) {
            case 2 -> Kind.COMPUTED_CALL;
            case 4 -> Kind.COMPUTED_JUMP;
            case 3, 5, 7 -> Kind.OPAQUE;
            default -> Kind.NONE;
          };
      case 0xc6, 0xc7 -> in.operation() == 7 ? Kind.OPAQUE : Kind.NONE; // xabort and xbegin
      case 0xca, 0xcb, 0xcc, 0xcd, 0xcf, 0xf1, 0xf4, X86Encoding.INVALID -> Kind.OPAQUE;
      case TWO_BYTE + 0x0b, TWO_BYTE + 0x34, TWO_BYTE + 0xb9, TWO_BYTE + 0xff -> Kind.OPAQUE;
      default ->
          (in.opcode & ~0xf) == 0x70 || (in.opcode & ~0xf) == TWO_BYTE + 0x80
              ? Kind.CONDITIONAL
              : Kind.NONE;
    };
  }

  @Override
  public Emulator emulator(ByteBuffer registers, Memory memory) {
    return new X86Emulator(registers, memory);
  }
}
