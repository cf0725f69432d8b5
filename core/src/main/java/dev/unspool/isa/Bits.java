package dev.unspool.isa;

/** Fields of an instruction word, given by their highest and lowest bit as the manuals do. */
public final class Bits {
  private Bits() {}

  public static int field(int word, int high, int low) {
    return word << (31 - high) >>> (31 - high + low);
  }

  public static long signed(int word, int high, int low) {
    return (long) word << (63 - high) >> (63 - high + low);
  }

  public static boolean isSet(int word, int bit) {
    return (word >>> bit & 1) != 0;
  }
}
