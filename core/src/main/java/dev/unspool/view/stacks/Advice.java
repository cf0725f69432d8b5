package dev.unspool.view.stacks;

import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.profile.Location;
import dev.unspool.profile.StackHealth.Dumps;
import dev.unspool.stack.End;
import dev.unspool.stack.Language;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Why stacks are cut at some place, and what the user can do about it.
 *
 * @param cause continues "The stacks ..."
 */
public record Advice(String cause, String remedy) {
  private static final int MAX_DUMP = 65528;

  /** A compiler's call frame information is a tenth or more of the size of its code. */
  private static final int CODE_PER_TABLE_BYTE = 100;

  /**
   * @param source the file of the code there, if debug information names it
   * @param languages those that the recording has
   */
  static Advice of(
      End end, Location place, @Nullable String source, Dumps dumps, Set<Language> languages) {
    Binary binary = place.binary();
    return switch (end) {
      case DUMP_EXHAUSTED -> new Advice(causeOf(dumps), remedyFor(dumps));
      case NO_BINARY ->
          new Advice("stop in a binary that " + binary.problem().text(), supply(binary));
      case WRONG_BINARY ->
          new Advice("stop in a binary that has changed since the recording", supply(binary));
      case NO_TABLE -> withoutTable(place, source, dumps);
      case BAD_TABLE ->
          new Advice(
              "stop where the unwind table leads to no caller",
              "Check its .cfi directives; `unspool stacks --explain` shows the steps.");
      case RED_ZONE ->
          new Advice(
              "stop where the unwind table reads below the stack pointer, which no sample copies",
              "The table is right. Only keeping that value within the frame would help.");
      case SKID ->
          new Advice(
              "stop at the sampled instruction, as a precise event's stack is from a later moment",
              "Record the event without :p or :P, as `unspool record -g` does by default.");
      case UNMAPPED ->
          new Advice(
              "stop at an address where nothing is known to be mapped",
              "If mmap records were lost, record with a larger buffer (-m).");
      case STACK_SWITCH -> atSwitch(place);
      case NO_REGISTERS ->
          new Advice(
              "stop for want of a register",
              "Record all registers (no --user-regs), on x86 or Arm. Waits have them all where kernel.perf_event_paranoid is 1.");
      case RECORD_FULL ->
          new Advice(
              "are deeper than the 8,000 frames that a sample can store",
              "The innermost frames are kept; look for a runaway recursion.");
      case FRAMES_MISSING -> withGaps(place, languages);
      case UNKNOWN_RUNTIME ->
          new Advice(
              "stop in a runtime that is unknown, or that could not be read",
              "unspool reads HotSpot 17 to 25 on x86-64 and CPython 3.10 to 3.14, with a debugger's"
                  + " rights. Give another JVM -XX:+PreserveFramePointer and record with"
                  + " --no-jvm-map; give a newer Python -X perf.");
      case ROOT, MAX_STACK, CHAIN_END -> new Advice("are not cut", "");
    };
  }

  private static Advice atSwitch(Location place) {
    if (place.binary().kind() == Binary.Kind.LANGUAGE) {
      return new Advice(
          "stop in a virtual thread whose older frames are on the heap",
          "The JVM brings those back only as the thread returns to them. No option helps.");
    }
    return new Advice(
        "stop where the thread switches to another stack",
        isGo(place)
            ? "On x86-64, `unspool record -g --sampler stops` follows Go there. Elsewhere"
                + " `--call-graph fp` may."
            : "The callers were not copied; `--call-graph fp` may follow them.");
  }

  /** The place is the stack's root, which tells the language only for Go. */
  private static Advice withGaps(Location root, Set<Language> languages) {
    String java =
        "A JVM describes inlining fully only in code that it compiles while it is recorded, or with"
            + " -XX:+UnlockDiagnosticVMOptions -XX:+DebugNonSafepoints.";
    String python =
        "Python's frames are read in a stop or a wait of some milliseconds. A stop needs a clock"
            + " event, no debugger and no probe, and misses the first moments of a process.";
    if (isGo(root)) {
      return new Advice(
          "lack the C frames that call back into Go, or a caller without a frame pointer",
          "The frames that they have are true. No option adds those of C.");
    } else if (languages.equals(Set.of(Language.JAVA))) {
      return new Advice("lack frames of Java", java);
    } else if (languages.equals(Set.of(Language.PYTHON))) {
      return new Advice("lack frames of Python", python);
    }
    return new Advice("lack frames of Java or Python", java + " " + python);
  }

  private static boolean isGo(Location place) {
    return place.function().startsWith("runtime.");
  }

  private static String causeOf(Dumps dumps) {
    if (dumps.areShort()) {
      return "stop at an untouched page of the stack, where the kernel's copy ends";
    }
    String size = dumps.size() < 1024 ? "" : (dumps.size() + 512) / 1024 + " KB ";
    return "stop at the end of the " + size + "copy of the stack";
  }

  private static String remedyFor(Dumps dumps) {
    boolean couldGrow = !dumps.areShort() && dumps.size() > 0 && dumps.size() < MAX_DUMP;
    String largest = "`--call-graph dwarf," + MAX_DUMP + "`";
    if (dumps.wereStored()) {
      return "Record with `unspool record -g`, which joins deep stacks"
          + (couldGrow ? ", or with " + largest + "." : ".");
    }
    return "Their outer callers could not be told for certain, or joining was off. "
        + (couldGrow ? "Record with " + largest + ", or keep" : "Keep")
        + " frame pointers for `--call-graph fp`.";
  }

  private static String supply(Binary binary) {
    BuildId id = binary.buildId();
    return binary.kind() == Binary.Kind.VDSO
        ? "Record with `unspool record -g`, which takes the vdso from the process."
        : "Supply "
            + binary.name()
            + (id == null ? "" : " (build id " + id + ")")
            + " with --symfs or --debug-dir.";
  }

  /** A compiler's flag helps only where a compiler made the code, and can write tables. */
  private static Advice withoutTable(Location place, @Nullable String source, Dumps dumps) {
    Binary.Kind kind = place.binary().kind();
    Image image = kind == Binary.Kind.FILE ? place.binary().image() : null;
    if (kind == Binary.Kind.LANGUAGE) {
      return new Advice("stop in a JVM's code while it rearranges its frame", "No option helps.");
    } else if (kind == Binary.Kind.JIT || kind == Binary.Kind.JIT_LOAD) {
      return new Advice(
          "stop in generated code whose caller is in doubt",
          dumps.wereStored()
              ? "Record with `unspool record -g`, which reads that code from the process."
              : "Have the runtime keep frame pointers.");
    } else if (place.function().startsWith("Builtins_")) {
      return new Advice(
          "stop in one of V8's builtins while it rearranges its frame",
          "No option gives those an unwind table.");
    } else if (image != null && isHaskell(image.file(), place.function())) {
      return new Advice(
          "stop in Haskell code, which keeps its callers on a stack of its own",
          "That stack is not copied; GHC's own profiler (-prof) follows it.");
    } else if (source != null ? isAssembly(source) : image != null && hasTables(image.file())) {
      return new Advice(
          "stop in "
              + (source == null ? "what seems to be " : "")
              + "assembly without an unwind table",
          "Its source needs .cfi directives.");
    }
    return new Advice(
        "stop in code without an unwind table",
        "Build it with -fasynchronous-unwind-tables, or install its debug file.");
  }

  private static boolean isHaskell(ElfFile file, String function) {
    return file.section(".debug-ghc-link-info") != null || function.matches(".*zi.*_(info|slow)");
  }

  private static boolean isAssembly(String source) {
    return source.matches(".*\\.(s|S|asm|nasm)");
  }

  private static boolean hasTables(ElfFile file) {
    Section frames = file.section(".eh_frame");
    Section text = file.section(".text");
    // The C runtime's start-up code has a few entries in any program.
    return frames != null
        && text != null
        && frames.size() > Math.max(256, text.size() / CODE_PER_TABLE_BYTE);
  }
}
