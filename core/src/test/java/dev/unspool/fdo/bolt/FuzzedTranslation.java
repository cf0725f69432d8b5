package dev.unspool.fdo.bolt;

import java.nio.ByteBuffer;

/** For the fuzzer: BOLT's note of address translations. */
public final class FuzzedTranslation {
  private FuzzedTranslation() {}

  public static void read(ByteBuffer note) {
    AddressTranslation.Fragment fragment = AddressTranslation.of(note).at(0x10);
    for (long offset = 0; fragment != null && offset < 32; offset++) {
      var _ = fragment.source(offset) + fragment.target(offset);
    }
  }
}
