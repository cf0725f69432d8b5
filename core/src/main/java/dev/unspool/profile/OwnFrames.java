package dev.unspool.profile;

import dev.unspool.elf.Binary;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The part of a stack that is the program's own. Every wait ends in the scheduler, and nearly every
 * one in the C library; what tells them apart is the code that called those.
 *
 * @param frames the outermost first; empty if the stack has no user frames
 * @param called the frame of the library that the last of them calls, or {@link #NONE}
 */
public record OwnFrames(List<Integer> frames, int called) {
  public static final int NONE = -1;

  /** How the names of the libraries start that only pass a wait on to the kernel. */
  private static final List<String> RUNTIMES =
      List.of(
          "libc.",
          "libc-",
          "libpthread",
          "ld-",
          "libstdc++",
          "libc++",
          "libgcc_s",
          "libgomp",
          "libomp",
          "libjvm",
          "[vdso]");

  /** {@code stack} has the outermost frame first. */
  public static OwnFrames of(int[] stack, Names names) {
    FrameTable table = names.frames();
    int user = stack.length;
    while (user > 0 && table.binary(stack[user - 1]).kind().isKernel()) {
      user--;
    }
    int own = user;
    while (own > 0 && table.binary(stack[own - 1]).kind() != Binary.Kind.LANGUAGE) {
      own--;
    }
    if (own == 0) {
      own = nativeCount(Arrays.copyOf(stack, user), names);
    }
    List<Integer> frames = new ArrayList<>();
    for (int i = 0; i < own; i++) {
      frames.add(stack[i]);
    }
    int called = own;
    while (called < user
        && !names.functions().hasSymbol(names.functions().physical(stack[called]))) {
      called++;
    }
    return new OwnFrames(frames, called < user ? stack[called] : NONE);
  }

  private static int nativeCount(int[] stack, Names names) {
    int own = stack.length;
    while (own > 0 && isRuntime(names.frames().binary(stack[own - 1]))) {
      own--;
    }
    if (own == stack.length) { // in a static program, the library's frames are those without lines
      while (own > 0 && !hasLine(names.source(stack[own - 1]))) {
        own--;
      }
    }
    return own == 0 ? stack.length : own;
  }

  private static boolean isRuntime(Binary binary) {
    for (String start : RUNTIMES) {
      if (binary.shortName().startsWith(start)) {
        return true;
      }
    }
    return false;
  }

  private static boolean hasLine(List<SourceFrame> levels) {
    return !levels.isEmpty() && levels.getLast().line() > 0;
  }

  /** Without the frames that start a program or a thread, which are the same for all. */
  public OwnFrames withoutStart(Names names) {
    List<Integer> own = new ArrayList<>(frames);
    own.removeIf(frame -> !isOwn(names.functions(), names.functions().physical(frame)));
    return own.isEmpty() && called == NONE ? this : new OwnFrames(own, called);
  }

  /** Whether a function is none of the kernel's, nor of the C or C++ runtime. */
  public static boolean isOwn(Functions functions, int function) {
    Binary binary = functions.binary(function);
    return !binary.kind().isKernel()
        && !isRuntime(binary)
        && !functions.name(function).equals("_start");
  }

  /** The functions that have names, down to the one that was called in the library. */
  public List<String> calls(Functions functions) {
    List<String> calls = new ArrayList<>();
    for (int frame : frames) {
      for (int function : functions.of(frame)) {
        if (functions.hasSymbol(function)) {
          calls.add(functions.briefName(function));
        }
      }
    }
    if (called != NONE) {
      calls.add(publicName(functions.briefName(functions.physical(called))));
    }
    return calls;
  }

  /** glibc's symbols give {@code write} as {@code __GI___libc_write}, which no program calls. */
  private static String publicName(String symbol) {
    String name = symbol.startsWith("__GI_") ? symbol.substring("__GI_".length()) : symbol;
    name = name.startsWith("__libc_") ? name.substring("__libc_".length()) : name;
    int start = 0;
    while (start < name.length() - 1 && name.charAt(start) == '_') {
      start++;
    }
    int version = name.indexOf('@');
    return name.substring(start, version > start ? version : name.length());
  }
}
