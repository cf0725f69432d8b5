package dev.unspool.pipeline;

import dev.unspool.perfdata.Header;
import dev.unspool.unwind.Tables;
import java.util.ArrayList;
import java.util.List;

/** Picks one sample, unwinds it again, and keeps each step as a line of text. */
public final class Explanation implements SampleSink {
  /** In the place of a sample's number: the first one whose stack is cut. */
  public static final long FIRST_CUT = 0;

  private final Header header;
  private final long wanted;
  private final List<String> lines = new ArrayList<>();
  private long seen;

  /** Samples count from 1, in the order of {@code script}. */
  public Explanation(Header header, long wanted) {
    this.header = header;
    this.wanted = wanted;
  }

  @Override
  public void sample(Sample sample) {
    seen++;
    if (!lines.isEmpty() || (wanted == FIRST_CUT ? !sample.end.isCut() : seen != wanted)) {
      return;
    }
    lines.add(
        "sample "
            + seen
            + ", of thread "
            + sample.task.tid()
            + " at "
            + sample.fields().time()
            + " ns");
    if (sample.fields().hasDump()) {
      new SampleUnwinder(Tables.ofFiles(), Pipeline.architectureOf(header))
          .explain(sample, lines::add);
    } else {
      lines.add("It has no copy of its stack to walk. Record with --keep-stacks.");
      lines.add("end: " + sample.end.label());
    }
  }

  /** Empty if there was no such sample. */
  public List<String> lines() {
    return lines;
  }
}
