package dev.unspool.view.stacks;

import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackHealth.Cut;
import dev.unspool.profile.StackHealth.Dumps;
import dev.unspool.unwind.End;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A function in which stacks are cut for one reason, with the cause and the remedy.
 *
 * @param location the address in it at which most of them stop
 */
public record Place(End end, Location location, long stacks, Dumps dumps) {
  private static final int MAX_DUMP = 65528;

  /** The places of a recording, the worst first. Unnamed code of one binary is one place. */
  public static List<Place> of(StackHealth health, Names names) {
    List<Cut> cuts = new ArrayList<>(health.cuts());
    cuts.sort(Comparator.comparingLong(Cut::stacks).reversed());
    Map<String, Place> byFunction = new LinkedHashMap<>();
    for (Cut cut : cuts) {
      Location at = names.of(cut.frame());
      byFunction.merge(
          cut.end() + " " + at.binary().number() + " " + at.function(),
          new Place(cut.end(), at, cut.stacks(), health.dumps()),
          (a, b) -> new Place(a.end, a.location, a.stacks + b.stacks, a.dumps));
    }
    List<Place> places = new ArrayList<>(byFunction.values());
    places.sort(Comparator.comparingLong(Place::stacks).reversed());
    return places;
  }

  /** As in {@code parse_expr, libparse.so}. */
  public String where() {
    String binary = location.binary().shortName();
    return location.function().equals(Location.UNKNOWN)
        ? binary
        : location.function() + ", " + binary;
  }

  /** Continues "The stacks ...". */
  public String cause() {
    return switch (end) {
      case DUMP_EXHAUSTED ->
          dumps.areShort()
              ? "stop at an untouched page of the stack, where the kernel's copy ends"
              : "stop at the end of the "
                  + (dumps.size() < 1024 ? "" : (dumps.size() + 512) / 1024 + " KB ")
                  + "copy of the stack";
      case NO_BINARY -> "stop in a binary that " + location.binary().problem().text();
      case WRONG_BINARY -> "stop in a binary that has changed since the recording";
      case NO_TABLE ->
          isGenerated()
              ? "stop in generated code that keeps no frame pointer"
              : "stop in code without an unwind table";
      case BAD_TABLE -> "stop where the unwind table leads to no caller";
      case UNMAPPED -> "stop at an address where nothing is known to be mapped";
      case STACK_SWITCH -> "stop where the thread switched to another stack";
      case NO_REGISTERS -> "stop for want of a register";
      case RECORD_FULL -> "are deeper than the 8,000 frames that a sample can store";
      case ROOT, MAX_STACK, CHAIN_END -> "are not cut";
    };
  }

  public String remedy() {
    return switch (end) {
      case DUMP_EXHAUSTED -> remedyForDumps();
      case NO_BINARY, WRONG_BINARY ->
          location.binary().kind() == Binary.Kind.VDSO
              ? "Record with `unspool record -g`, which takes the vdso from the process."
              : "Supply " + file() + " with --symfs or --debug-dir.";
      case NO_TABLE ->
          isGenerated()
              ? "Have the runtime keep it; a JVM does with -XX:+PreserveFramePointer."
              : "Build it with -fasynchronous-unwind-tables, or install its debug file.";
      case BAD_TABLE -> "Check its .cfi directives; `unspool stacks --explain` shows the steps.";
      case UNMAPPED -> "If mmap records were lost, record with a larger buffer (-m).";
      case STACK_SWITCH -> "The callers were not copied; `--call-graph fp` can follow them.";
      case NO_REGISTERS -> "Record all registers (no --user-regs), on x86 or Arm.";
      case RECORD_FULL -> "The innermost frames are kept; look for a runaway recursion.";
      case ROOT, MAX_STACK, CHAIN_END -> "";
    };
  }

  private String remedyForDumps() {
    if (!dumps.wereJoined()) {
      boolean couldGrow = !dumps.areShort() && dumps.size() > 0 && dumps.size() < MAX_DUMP / 2;
      return "Record with `unspool record -g`, which joins deep stacks"
          + (couldGrow ? ", or with `--call-graph dwarf,32768`." : ".");
    }
    return dumps.areShort() || dumps.size() >= MAX_DUMP
        ? "No larger copy helps: keep frame pointers, and record with `--call-graph fp`."
        : "Their callers vary too much to be joined, or joining was off; `--call-graph dwarf,"
            + MAX_DUMP
            + "` copies the most."
            + (dumps.size() == 0
                ? " Failing that, keep frame pointers for `--call-graph fp`."
                : "");
  }

  private boolean isGenerated() {
    Binary.Kind kind = location.binary().kind();
    return kind == Binary.Kind.JIT || kind == Binary.Kind.JIT_LOAD;
  }

  private String file() {
    BuildId id = location.binary().buildId();
    return location.binary().name() + (id == null ? "" : " (build id " + id + ")");
  }
}
