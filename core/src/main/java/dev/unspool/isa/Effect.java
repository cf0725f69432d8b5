package dev.unspool.isa;

/** One thing that an instruction does to a general register, or to a word in memory. */
public record Effect(Kind kind, int register, int base, long operand) {
  public enum Kind {
    /** {@code register = base + operand} */
    ADD,
    /** {@code register = base + } the register numbered {@code operand} */
    ADD_REGISTER,
    /** {@code register = base - } the register numbered {@code operand} */
    SUBTRACT_REGISTER,
    /** {@code register = operand} */
    CONSTANT,
    /** {@code register = memory[base + operand]} */
    LOAD,
    /** {@code memory[base + operand] = register}, or something unknown if there is no register */
    STORE,
    /** The register gets a value that is not followed. */
    CLOBBER
  }
}
