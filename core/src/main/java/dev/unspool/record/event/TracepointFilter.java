package dev.unspool.record.event;

import dev.unspool.base.Failure;
import dev.unspool.linux.Proc;
import dev.unspool.linux.SystemError;
import java.util.ArrayList;
import java.util.List;

/** An expression over a tracepoint's fields, which the kernel tests before it counts. */
record TracepointFilter(String expression, String tracepoint, EventSources sources) {
  /** The kernel does not tell a perf event what it dislikes, and mostly that is a field's name. */
  Failure refusal(SystemError error) {
    List<String> fields = new ArrayList<>();
    String format = sources.tracepointFolder() + "/" + tracepoint.replace(':', '/') + "/format";
    for (String line : Proc.lines(format)) {
      if (line.startsWith("\tfield:")) {
        fields.add(line.replaceFirst("[^;]*?(\\w+)(\\[[^;\\]]*])?;.*", "$1"));
      }
    }
    return new Failure(
        "the kernel refuses the filter '"
            + expression
            + "' for "
            + tracepoint
            + ": "
            + error.getMessage()
            + "\nA filter reads like 'count > 1 && comm ~ \"make*\"'. The fields are comm, cpu, "
            + String.join(", ", fields)
            + ".");
  }
}
