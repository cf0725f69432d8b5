package dev.unspool.exchange.text;

import dev.unspool.exchange.Importer;
import dev.unspool.profile.AggregateBuilder;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;

/** Reads what perf script prints, with any choice of fields. */
public final class ScriptImporter implements Importer {
  @Override
  public String name() {
    return "the text of perf script";
  }

  @Override
  public boolean recognises(byte[] start) {
    for (String line : Lines.preview(start)) {
      if (line.startsWith("# captured on") || isUnmistakable(line)) {
        return true;
      }
    }
    return false;
  }

  /** A folded stack may have any words before its weight. */
  private static boolean isUnmistakable(String line) {
    SampleLine headline = new SampleLine(line);
    boolean mayBeFolded =
        FoldedReader.startOfWeight(line) > 0
            && (line.indexOf(';') > 0 || (headline.tid < 0 && !line.startsWith("\t")));
    return !line.startsWith("#")
        && !mayBeFolded
        && (ScriptReader.isPaddedFrame(line) || headline.isCertain());
  }

  @Override
  public void read(InputStream in, AggregateBuilder into) throws IOException {
    InputStream buffered = new BufferedInputStream(in);
    buffered.mark(PREVIEW);
    boolean hasHeadlines = false;
    for (String line : Lines.preview(buffered.readNBytes(PREVIEW))) {
      hasHeadlines |=
          !line.startsWith("#")
              && !ScriptReader.isPaddedFrame(line)
              && new SampleLine(line).isCertain();
    }
    buffered.reset();
    new ScriptReader(into, hasHeadlines).read(new Lines(buffered));
  }
}
