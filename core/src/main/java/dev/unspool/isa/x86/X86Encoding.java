package dev.unspool.isa.x86;

import dev.unspool.isa.Code;

/** The fields of one x86 instruction, and so its length. Registers have their encoded numbers. */
final class X86Encoding {
  /** The opcodes after 0x0f count from here. */
  static final int TWO_BYTE = 0x100;

  /** Stands for every opcode of the three-byte and vector maps. */
  static final int VECTOR = 0x200;

  static final int INVALID = 0x201;
  static final int NONE = -1;
  static final int FS = 0x64;
  static final int GS = 0x65;
  static final int REP = 0xf3;

  private static final int MAX_LENGTH = 15;

  // What follows each opcode. m: ModRM. b, w: an immediate of 1 or 2 bytes; z: of 2 or 4; v: of 2,
  // 4 or 8; e: of 3. B, Z: ModRM and b or z. g: ModRM, and an immediate only for TEST. j: a jump's
  // distance. o: an address. f: a far pointer. p marks a prefix.
  private static final String SHAPES =
      "mmmmbz..mmmmbz.."
          + "mmmmbz..mmmmbz.."
          + "mmmmbzp.mmmmbzp."
          + "mmmmbzp.mmmmbzp."
          + "................"
          + "................"
          + "..mmppppzZbB...."
          + "bbbbbbbbbbbbbbbb"
          + "BZBBmmmmmmmmmmmm"
          + "..........f....."
          + "oooo....bz......"
          + "bbbbbbbbvvvvvvvv"
          + "BBw.mmBZe.w..b.."
          + "mmmmbb..mmmmmmmm"
          + "bbbbbbbbjjfb...."
          + "p.pp..gg......mm"
          // after 0x0f
          + "mmmm.........m.B"
          + "mmmmmmmmmmmmmmmm"
          + "mmmm....mmmmmmmm"
          + "................"
          + "mmmmmmmmmmmmmmmm"
          + "mmmmmmmmmmmmmmmm"
          + "mmmmmmmmmmmmmmmm"
          + "BBBBmmm.mmmmmmmm"
          + "jjjjjjjjjjjjjjjj"
          + "mmmmmmmmmmmmmmmm"
          + "...mBmmm...mBmmm"
          + "mmmmmmmmmmBmmmmm"
          + "mmBmBBBm........"
          + "mmmmmmmmmmmmmmmm"
          + "mmmmmmmmmmmmmmmm"
          + "mmmmmmmmmmmmmmmm";

  private static final int REX_W = 8;
  private static final int REX_R = 4;
  private static final int REX_X = 2;
  private static final int REX_B = 1;

  private final Code code;
  private final boolean is64Bit;
  private int rex;

  long next;
  int opcode;

  /** ModRM's register, which for some opcodes selects the operation. */
  int reg;

  /** ModRM's other operand if that is a register, else {@link #NONE}. */
  int rm = NONE;

  /** The base register of an operand in memory, or {@link #NONE}. */
  int base = NONE;

  /** Its index register, or {@link #NONE}, which counts shifted left by {@link #scale}. */
  int index = NONE;

  int scale;

  /** The prefix {@link #FS} or {@link #GS}, or {@link #NONE}. */
  int segment = NONE;

  /** Whether the displacement counts from the next instruction. */
  boolean isRelative;

  boolean shortOperand;
  boolean shortAddress;
  boolean isLocked;

  /** The prefix {@link #REP} or 0xf2, also where a vector prefix stands for it; or 0. */
  int repeat;

  /** 1 after 0x0f, 2 after 0x0f38 and so on, however that is encoded; or 0. */
  int map;

  int opcodeInMap;

  /** EVEX multiplies a short displacement by a size that is not worked out here. */
  boolean hasScaledDisplacement;

  long displacement;
  long immediate;

  X86Encoding(Code code, long address, boolean is64Bit) {
    this.code = code;
    this.is64Bit = is64Bit;
    next = address;
    opcode = u8();
    while (SHAPES.charAt(opcode) == 'p' || (is64Bit && (opcode & 0xf0) == 0x40)) {
      rex = (opcode & 0xf0) == 0x40 ? opcode : 0;
      shortOperand |= opcode == 0x66;
      shortAddress |= opcode == 0x67;
      isLocked |= opcode == 0xf0;
      repeat = opcode == REP || opcode == 0xf2 ? opcode : repeat;
      segment = opcode == FS || opcode == GS ? opcode : segment;
      opcode = next - address < MAX_LENGTH ? u8() : 0xf4;
    }
    readOperands(shape());
  }

  /** Whether the operands are as wide as an address. */
  boolean isWord() {
    return is64Bit ? (rex & REX_W) != 0 : !shortOperand;
  }

  /** In bytes, of 64-bit code's operands that are not single bytes. */
  int operandSize() {
    return isWord() ? 8 : shortOperand ? 2 : 4;
  }

  boolean hasRex() {
    return rex != 0;
  }

  /** Whether the operand in memory is {@link #base} plus {@link #displacement} and no more. */
  boolean isBased() {
    return base != NONE && index == NONE && segment == NONE && !shortAddress;
  }

  /** The register in the opcode's low bits. */
  int embedded() {
    return extended(opcode & 7, REX_B);
  }

  int operation() {
    return reg & 7;
  }

  private char shape() {
    if (opcode == 0x0f) {
      int second = u8();
      if (second == 0x38 || second == 0x3a) {
        return vector(second == 0x38 ? 2 : 3, 0);
      }
      opcode = TWO_BYTE + second;
      map = 1;
      opcodeInMap = second;
    } else if (opcode == 0xc4 || opcode == 0xc5 || opcode == 0x62) {
      // In 32-bit code these are VEX and EVEX only where they would otherwise name a register.
      int first = code.u8(next);
      if (is64Bit || first >= 0xc0) {
        readVectorPrefix(first);
        return opcode == 0xc5 ? vector(1, 1) : vector(first & 7, opcode == 0xc4 ? 2 : 3);
      }
    } else if (opcode == 0x8f && (code.u8(next) & 0x1f) >= 8) { // AMD's XOP
      return vector(code.u8(next) & 0x1f, 2);
    } else if (opcode == 0xd5 && is64Bit) { // APX's REX2, whose registers no sample has
      opcode = INVALID;
      return '.';
    }
    return SHAPES.charAt(opcode);
  }

  private void readVectorPrefix(int first) {
    boolean isShort = opcode == 0xc5;
    int implied = (isShort ? first : code.u8(next + 1)) & 3;
    repeat = implied == 2 ? REP : implied == 3 ? 0xf2 : 0;
    rex = is64Bit ? ~first >> 5 & (isShort ? REX_R : REX_R | REX_X | REX_B) : 0;
    hasScaledDisplacement = opcode == 0x62;
  }

  private char vector(int number, int prefixBytes) {
    next += prefixBytes;
    map = number;
    opcodeInMap = u8();
    char legacy = SHAPES.charAt(TWO_BYTE + opcodeInMap);
    opcode = VECTOR;
    return switch (map) {
      case 1 -> legacy;
      case 3, 8 -> 'B';
      case 10 -> 'Z';
      default -> 'm';
    };
  }

  private void readOperands(char shape) {
    if (shape == 'm' || shape == 'B' || shape == 'Z' || shape == 'g') {
      readModRm();
    }
    int full = shortOperand && (rex & REX_W) == 0 ? 2 : 4;
    immediate =
        signed(
            switch (shape) {
              case 'b', 'B' -> 1;
              case 'w' -> 2;
              case 'e' -> 3;
              case 'z', 'Z' -> full;
              case 'j' -> is64Bit ? 4 : full;
              case 'v' -> (rex & REX_W) != 0 ? 8 : full;
              case 'g' -> operation() > 1 ? 0 : opcode == 0xf6 ? 1 : full;
              case 'o' -> (is64Bit ? 8 : 4) / (shortAddress ? 2 : 1);
              case 'f' -> full + 2;
              default -> 0;
            });
  }

  private void readModRm() {
    int modRm = u8();
    int mod = modRm >> 6;
    int low = modRm & 7;
    reg = extended(modRm >> 3 & 7, REX_R);
    if (mod == 3) {
      rm = extended(low, REX_B);
    } else if (shortAddress && !is64Bit) {
      displacement = signed(mod == 0 && low == 6 ? 2 : mod);
    } else {
      isRelative = is64Bit && mod == 0 && low == 5;
      if (low == 4) {
        int sib = u8();
        int named = extended(sib >> 3 & 7, REX_X);
        index = named == 4 ? NONE : named;
        scale = sib >> 6;
        low = sib & 7;
      }
      boolean isAbsolute = mod == 0 && low == 5;
      base = isAbsolute ? NONE : extended(low, REX_B);
      displacement = signed(isAbsolute || mod == 2 ? 4 : mod);
    }
  }

  private int extended(int number, int rexBit) {
    return (rex & rexBit) != 0 ? number + 8 : number;
  }

  private int u8() {
    return code.u8(next++);
  }

  private long signed(int size) {
    long value = 0;
    for (int i = 0; i < size; i++) {
      value |= (long) u8() << (8 * i);
    }
    int unused = Long.SIZE - 8 * size;
    return value << unused >> unused;
  }
}
