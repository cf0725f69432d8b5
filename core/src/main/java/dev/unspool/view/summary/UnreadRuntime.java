package dev.unspool.view.summary;

import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;

/** The runtimes that are known by the names of their files, but whose frames are not read. */
enum UnreadRuntime {
  NODE(
      "For the frames of JavaScript, run node with --perf-basic-prof --interpreted-frames-native-stack.",
      "node ",
      "nodejs ",
      "libnode.so"),
  RUBY(
      "Ruby's frames are missing. From 3.3, ruby --yjit --yjit-perf names the methods that it compiles.",
      "ruby",
      "libruby"),
  DOTNET("For the frames of .NET, set DOTNET_PerfMapEnabled=1.", "libcoreclr.so"),
  OLD_PYTHON(
      "Python's frames are missing. They need 3.10 or later; no flag gives them before.",
      oldPythons());

  /** It is worth a line if it is in one stack of so many. */
  private static final int PART = 20;

  private final String advice;

  /** Of a file's name, with a space at its end. */
  @SuppressWarnings("ImmutableEnumChecker") // List.of
  private final List<String> prefixes;

  UnreadRuntime(String advice, String... prefixes) {
    this.advice = advice;
    this.prefixes = List.of(prefixes);
  }

  private static String[] oldPythons() {
    List<String> names = new ArrayList<>();
    for (String version : List.of("2.", "3.4", "3.5", "3.6", "3.7", "3.8", "3.9")) {
      names.addAll(List.of("python" + version, "libpython" + version));
    }
    return names.toArray(new String[0]);
  }

  /** Nothing is said of a runtime whose generated code has names. */
  static List<String> adviceFor(Profile profile, int[] rows, Names names) {
    FrameTable frames = profile.frames();
    IdentityHashMap<Binary, BitSet> byBinary = new IdentityHashMap<>();
    BitSet named = new BitSet();
    for (int frame = 0; frame < frames.size(); frame++) {
      Binary binary = frames.binary(frame);
      byBinary.computeIfAbsent(binary, _ -> new BitSet()).set(frame);
      boolean isGenerated =
          binary.kind() == Binary.Kind.JIT || binary.kind() == Binary.Kind.JIT_LOAD;
      named.set(frame, isGenerated && names.of(frame).symbol() != null);
    }
    List<String> lines = new ArrayList<>();
    for (UnreadRuntime runtime : values()) {
      BitSet own = new BitSet();
      for (Map.Entry<Binary, BitSet> entry : byBinary.entrySet()) {
        if (runtime.isIn(entry.getKey())) {
          own.or(entry.getValue());
        }
      }
      if (!own.isEmpty() && isCommon(own, named, profile, rows)) {
        lines.add(runtime.advice);
      }
    }
    return lines;
  }

  private boolean isIn(Binary binary) {
    String name = Text.baseName(binary.name()) + " ";
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  private static boolean isCommon(BitSet own, BitSet named, Profile profile, int[] rows) {
    long all = 0;
    long inIt = 0;
    for (int row : rows) {
      boolean hasOwn = own.get(profile.leaf(row));
      boolean hasNamed = named.get(profile.leaf(row));
      for (int frame : profile.stacks().frames(profile.stack(row))) {
        hasOwn |= own.get(frame);
        hasNamed |= named.get(frame);
      }
      if (hasOwn && hasNamed) {
        return false;
      }
      all += profile.period(row);
      inIt += hasOwn ? profile.period(row) : 0;
    }
    return inIt > all / PART;
  }
}
