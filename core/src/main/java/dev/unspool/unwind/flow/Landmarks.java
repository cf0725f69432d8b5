package dev.unspool.unwind.flow;

import dev.unspool.base.Extent;
import dev.unspool.isa.Instruction;
import org.jspecify.annotations.Nullable;

/** What a file tells about its code besides the instructions. Threads may share it. */
public interface Landmarks {
  /** For generated code, which has no file. */
  Landmarks NONE =
      new Landmarks() {
        @Override
        public boolean isCompiled() {
          return false;
        }

        @Override
        public @Nullable Extent functionAt(long address) {
          return null;
        }

        @Override
        public @Nullable String importOf(Instruction transfer) {
          return null;
        }
      };

  /** False for generated code, in which anything may follow a computed jump. */
  boolean isCompiled();

  /** By a symbol or an unwind entry. Addresses are without the bit that selects Thumb. */
  @Nullable Extent functionAt(long address);

  /** The symbol that a call or a jump goes to, if it goes by a PLT stub or a GOT slot. */
  @Nullable String importOf(Instruction transfer);
}
