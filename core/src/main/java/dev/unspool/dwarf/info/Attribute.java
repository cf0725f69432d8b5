package dev.unspool.dwarf.info;

/** The attributes that naming needs, numbered densely so that an entry keeps them in an array. */
final class Attribute {
  /** Every other attribute. */
  static final int IGNORED = 0;

  static final int NAME = 1;
  static final int LINKAGE_NAME = 2;
  static final int DECL_LINE = 3;
  static final int ABSTRACT_ORIGIN = 4;
  static final int SPECIFICATION = 5;
  static final int LOW_PC = 6;
  static final int HIGH_PC = 7;
  static final int RANGES = 8;
  static final int CALL_FILE = 9;
  static final int CALL_LINE = 10;
  static final int DISCRIMINATOR = 11;
  static final int STMT_LIST = 12;
  static final int COMP_DIR = 13;
  static final int STR_OFFSETS_BASE = 14;
  static final int ADDR_BASE = 15;
  static final int RNGLISTS_BASE = 16;
  static final int GNU_RANGES_BASE = 17;
  static final int DWO_NAME = 18;
  static final int GNU_DWO_ID = 19;
  static final int DECL_FILE = 20;
  static final int DECLARATION = 21;
  static final int EXTERNAL = 22;
  static final int LANGUAGE = 23;
  static final int ENTRY_PC = 24;
  static final int ENTRY_VIEW = 25;
  static final int ARTIFICIAL = 26;
  static final int COUNT = 27;

  private Attribute() {}

  /** From a {@code DW_AT_*} code. Vendors had some of them before the standard did. */
  static int of(int code) {
    return switch (code) {
      case 0x03 -> NAME;
      case 0x10 -> STMT_LIST;
      case 0x11 -> LOW_PC;
      case 0x12 -> HIGH_PC;
      case 0x13 -> LANGUAGE;
      case 0x1b -> COMP_DIR;
      case 0x31 -> ABSTRACT_ORIGIN;
      case 0x34 -> ARTIFICIAL;
      case 0x3a -> DECL_FILE;
      case 0x3b -> DECL_LINE;
      case 0x3c -> DECLARATION;
      case 0x3f -> EXTERNAL;
      case 0x47 -> SPECIFICATION;
      case 0x52 -> ENTRY_PC;
      case 0x55 -> RANGES;
      case 0x58 -> CALL_FILE;
      case 0x59 -> CALL_LINE;
      case 0x6e, 0x2007 -> LINKAGE_NAME;
      case 0x72 -> STR_OFFSETS_BASE;
      case 0x73, 0x2133 -> ADDR_BASE;
      case 0x74 -> RNGLISTS_BASE;
      case 0x76, 0x2130 -> DWO_NAME;
      case 0x2131 -> GNU_DWO_ID;
      case 0x2132 -> GNU_RANGES_BASE;
      case 0x2136 -> DISCRIMINATOR;
      case 0x2138 -> ENTRY_VIEW;
      default -> IGNORED;
    };
  }
}
