package dev.unspool.runtime.hotspot;

import dev.unspool.base.Extent;
import dev.unspool.isa.Code;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One piece of a JVM's generated code: a compiled method, the interpreter, or some stubs. */
final class CodeBlob {
  enum Kind {
    COMPILED,
    INTERPRETER,
    /** It passes a call on, between the conventions of interpreted and of compiled code. */
    ADAPTER,
    /** It makes a frame above an instruction that polled for a safepoint, as a signal would. */
    SAFEPOINT,
    STUB;

    static Kind named(String name) {
      return switch (name) {
        case "nmethod", "native nmethod" -> COMPILED;
        case "Interpreter" -> INTERPRETER;
        case "SafepointBlob" -> SAFEPOINT;
        default -> name.endsWith(" adapters") ? ADAPTER : STUB;
      };
    }
  }

  final long address;
  final String name;
  final Kind kind;
  final Extent extent;
  final Code code;

  /** In bytes, with the return address. It is 0 where the JVM notes none. */
  final int frameSize;

  /** Null unless it is a compiled method. */
  final @Nullable Scopes scopes;

  /** Where it may call the JVM with its frame complete, as offsets in order. */
  private final int[] safepoints;

  // The code cache keeps these.
  long identity;
  Validity validity = new Validity(0);
  boolean isFreed;

  CodeBlob(
      long address,
      String name,
      Extent extent,
      Code code,
      int frameSize,
      int[] safepoints,
      @Nullable Scopes scopes) {
    this.address = address;
    this.name = name;
    this.extent = extent;
    this.code = code;
    this.frameSize = frameSize;
    this.safepoints = safepoints;
    this.scopes = scopes;
    kind = Kind.named(name);
  }

  boolean contains(long pc) {
    return pc >= extent.start() && pc < extent.end();
  }

  /** Whether a compiled method has made a call to this stub of its own, which has no frame. */
  boolean isCallStub(long pc) {
    return scopes != null && pc >= scopes.handlers.stubs() && pc < scopes.handlers.exception();
  }

  boolean isSafepoint(long pc) {
    return contains(pc) && Arrays.binarySearch(safepoints, (int) (pc - extent.start())) >= 0;
  }

  /**
   * Whether the compiler has told which method the instructions between safepoints are from. A
   * native method's wrapper has safepoints and no scopes, and nothing is inlined into it. Code with
   * neither may have any method inlined.
   */
  boolean describesAllCode() {
    return scopes == null
        || scopes.count() > safepoints.length
        || (scopes.count() == 0 && safepoints.length > 0);
  }
}
