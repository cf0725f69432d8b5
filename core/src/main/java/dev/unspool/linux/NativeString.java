package dev.unspool.linux;

import dev.unspool.base.Text;
import java.lang.ref.Reference;

/** A string as C has it. Its address holds until it is closed. */
public final class NativeString implements AutoCloseable {
  private final Libc.Block block;

  public NativeString(String text) {
    byte[] encoded = Text.encode(text);
    block = Libc.Block.of(encoded.length + 1);
    block.bytes().put(0, encoded);
  }

  public long address() {
    return block.address();
  }

  @Override
  @SuppressWarnings("ReachabilityFenceUsage") // this is the finally of a try with resources
  public void close() {
    Reference.reachabilityFence(block);
  }
}
