package dev.unspool.fdo.llvm;

import dev.unspool.base.Text;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import dev.unspool.fdo.source.Instance.Inlinee;
import dev.unspool.fdo.source.Instance.Line;
import dev.unspool.fdo.source.Position;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** LLVM's sample profile as text. */
final class TextProfileWriter {
  private TextProfileWriter() {}

  /** The heaviest function comes first, as does the most frequent target of a call. */
  static byte[] write(Collection<Instance> functions) {
    List<Instance> sorted = new ArrayList<>(functions);
    sorted.sort((one, other) -> Long.compare(other.total, one.total));
    StringBuilder out = new StringBuilder();
    for (Instance function : sorted) {
      out.append(function.name.symbol()).append(':').append(function.total);
      out.append(':').append(function.head).append('\n');
      putBody(function, 1, out);
    }
    return Text.encode(out.toString());
  }

  private static void putBody(Instance instance, int depth, StringBuilder out) {
    for (Map.Entry<Position, Line> line : instance.lines.entrySet()) {
      putPosition(line.getKey(), depth, out).append(line.getValue().count);
      List<Map.Entry<FunctionName, Long>> callees =
          new ArrayList<>(line.getValue().callees.entrySet());
      callees.sort((one, other) -> Long.compare(other.getValue(), one.getValue()));
      for (Map.Entry<FunctionName, Long> callee : callees) {
        out.append(' ').append(callee.getKey().symbol()).append(':').append(callee.getValue());
      }
      out.append('\n');
    }
    for (Inlinee inlinee : instance.inlinees()) {
      Instance callee = inlinee.instance();
      putPosition(inlinee.position(), depth, out).append(callee.name.symbol());
      out.append(':').append(callee.total).append('\n');
      putBody(callee, depth + 1, out);
    }
  }

  private static StringBuilder putPosition(Position position, int depth, StringBuilder out) {
    out.repeat(' ', depth).append(position.offset());
    if (position.discriminator() != 0) {
      out.append('.').append(Integer.toUnsignedString(position.discriminator()));
    }
    return out.append(": ");
  }
}
