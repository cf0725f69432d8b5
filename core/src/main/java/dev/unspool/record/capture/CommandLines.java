package dev.unspool.record.capture;

import dev.unspool.base.Text;
import dev.unspool.linux.Proc;
import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.CommandLineRecord;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Reads the arguments of an exec from /proc, since the kernel's record has only a name. The drain
 * does it, because the pipeline may be behind by more than a process's life.
 */
final class CommandLines {
  /** A link can name thousands of files. */
  private static final int MOST_BYTES = 16 << 10;

  private CommandLines() {}

  /** The record that goes with that of an exec. Null for any other, and if the process is gone. */
  static byte @Nullable [] recordFor(RawRecord record, Events events) {
    if (record.type() != RecordType.COMM || !CommRecord.of(record).isExec()) {
      return null;
    }
    int pid = CommRecord.of(record).pid();
    String text = Text.decode(Proc.bytes("/proc/" + pid + "/cmdline", MOST_BYTES));
    if (text.isEmpty()) {
      return null;
    }
    String words = text.endsWith("\0") ? text.substring(0, text.length() - 1) : text;
    return new CommandLineRecord(pid, events.timeOf(record), List.of(words.split("\0", -1)))
        .toBytes(events.all().getFirst().ids()[0]);
  }
}
