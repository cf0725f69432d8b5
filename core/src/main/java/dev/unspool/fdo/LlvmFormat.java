package dev.unspool.fdo;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.fdo.Instance.Line;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** LLVM's sample profile as text, for {@code clang -fprofile-sample-use}. */
final class LlvmFormat implements Dialect {
  private static final List<String> COPY_SUFFIXES =
      List.of(".llvm.", ".part.", ".cold", ".isra.", ".constprop.");

  /** Such a build looks up whole discriminators, which hold no duplication factor. */
  private final boolean isFlowSensitive;

  LlvmFormat(Program program) {
    if (program.file().section(".pseudo_probe_desc") != null) {
      throw new Failure(
          program.name
              + " has pseudo probes in the place of discriminators, which is not supported;"
              + " build it without -fpseudo-probe-for-profiling");
    }
    isFlowSensitive = program.hasSymbol("__llvm_fs_discriminator__");
  }

  @Override
  public String name(String linkageName) {
    String name = linkageName;
    for (String suffix : COPY_SUFFIXES) {
      int at = name.indexOf(suffix);
      name = at > 0 ? name.substring(0, at) : name;
    }
    return name.replace('\n', ' ');
  }

  /** Clang packs three numbers into one, lowest first: the base, the duplication and a copy id. */
  @Override
  public int discriminator(int encoded) {
    return isFlowSensitive ? encoded : lowestPart(encoded);
  }

  @Override
  public int duplication(int encoded) {
    int baseWidth = (encoded & 1) != 0 ? 1 : (encoded & 0x40) != 0 ? 14 : 7;
    return isFlowSensitive ? 1 : Math.max(1, lowestPart(encoded >>> baseWidth));
  }

  private static int lowestPart(int encoded) {
    if ((encoded & 1) != 0) {
      return 0;
    }
    int bits = encoded >>> 1;
    return (bits & 0x1f) | ((bits & 0x20) == 0 ? 0 : bits >>> 1 & 0xfe0);
  }

  /** The heaviest function comes first, as does the most frequent target of a call. */
  byte[] encode(Collection<Instance> functions) {
    List<Instance> sorted = new ArrayList<>(functions);
    sorted.sort((one, other) -> Long.compare(other.total, one.total));
    StringBuilder out = new StringBuilder();
    for (Instance function : sorted) {
      out.append(function.name).append(':').append(function.total);
      out.append(':').append(function.head).append('\n');
      putBody(function, 1, out);
    }
    return Text.encode(out.toString());
  }

  private static void putBody(Instance instance, int depth, StringBuilder out) {
    for (Map.Entry<Long, Line> line : instance.lines.entrySet()) {
      putPosition(line.getKey(), depth, out).append(line.getValue().count);
      List<Map.Entry<String, Long>> callees = new ArrayList<>(line.getValue().callees.entrySet());
      callees.sort((one, other) -> Long.compare(other.getValue(), one.getValue()));
      for (Map.Entry<String, Long> callee : callees) {
        out.append(' ').append(callee.getKey()).append(':').append(callee.getValue());
      }
      out.append('\n');
    }
    for (Map.Entry<Long, Map<String, Instance>> site : instance.inlined.entrySet()) {
      for (Instance callee : site.getValue().values()) {
        putPosition(site.getKey(), depth, out).append(callee.name);
        out.append(':').append(callee.total).append('\n');
        putBody(callee, depth + 1, out);
      }
    }
  }

  private static StringBuilder putPosition(long position, int depth, StringBuilder out) {
    out.repeat(' ', depth).append(Instance.lineOffset(position));
    if (Instance.discriminator(position) != 0) {
      out.append('.').append(Instance.discriminator(position));
    }
    return out.append(": ");
  }
}
