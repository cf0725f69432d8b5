package dev.unspool.isa.x86;

import static dev.unspool.isa.x86.X86Encoding.NONE;

/** Of vector instructions, the emulator only notes which flags, integers and memory they spoil. */
final class Vectors {
  private static final int WIDEST_STORE = 32;

  private Vectors() {}

  /** False for an instruction that is not known to be of this kind. */
  static boolean play(X86Encoding in, EmulatorState machine) {
    machine.doubt();
    if (in.hasScaledDisplacement && in.rm == NONE) {
      return false;
    }
    return switch (in.map) {
      case 1 -> playFirstMap(in, machine);
      case 2 ->
          switch (in.opcodeInMap) {
            case 0x0e, 0x0f, 0x17 -> setsFlags(machine);
            case 0x2e, 0x2f, 0x8e -> false; // stores under a mask
            default -> in.opcodeInMap < 0xe0;
          };
      case 3 ->
          switch (in.opcodeInMap) {
            case 0x14, 0x15, 0x16, 0x17 -> extracts(in, machine);
            case 0x19, 0x1d, 0x39 -> stores(in, machine, 16);
            default -> in.opcodeInMap < 0x60;
          };
      default -> false;
    };
  }

  private static boolean playFirstMap(X86Encoding in, EmulatorState machine) {
    int opcode = in.opcodeInMap;
    int whole = in.opcode == X86Encoding.VECTOR ? WIDEST_STORE : 16;
    return switch (opcode) {
      case 0x11 ->
          stores(in, machine, in.repeat == 0 ? whole : in.repeat == X86Encoding.REP ? 4 : 8);
      case 0x13, 0x17, 0xd6 -> stores(in, machine, 8);
      case 0x29, 0x2b, 0x7f, 0xe7 -> stores(in, machine, whole);
      case 0x2e, 0x2f -> setsFlags(machine);
      case 0x7e -> in.repeat == X86Encoding.REP || extracts(in, machine);
      case 0x2c, 0x2d, 0x50, 0xc5, 0xd7 -> {
        machine.set(in.reg, 8, 0);
        yield true;
      }
      case 0x10, 0x12, 0x14, 0x15, 0x16, 0x28, 0x2a, 0xc2, 0xc4, 0xc6 -> true;
      default ->
          (opcode > 0x50 && opcode <= 0x77) || (opcode >= 0xd0 && opcode < 0xff && opcode != 0xf7);
    };
  }

  private static boolean stores(X86Encoding in, EmulatorState machine, int size) {
    if (in.rm == NONE) {
      machine.setOperand(in, size, 0);
    }
    return true;
  }

  private static boolean extracts(X86Encoding in, EmulatorState machine) {
    machine.setOperand(in, 8, 0);
    return true;
  }

  private static boolean setsFlags(EmulatorState machine) {
    machine.forgetFlags(Arithmetic.ALL_FLAGS);
    return true;
  }
}
