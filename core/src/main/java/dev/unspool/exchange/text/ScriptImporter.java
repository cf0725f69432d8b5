package dev.unspool.exchange.text;

import dev.unspool.exchange.Importer;
import dev.unspool.exchange.text.SampleLine.Spacing;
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
    for (String line : PastedText.preview(start)) {
      if (line.startsWith("# captured on") || isUnmistakable(ScriptReader.spaced(line))) {
        return true;
      }
    }
    return false;
  }

  /** A folded stack may have any words before its weight. */
  private static boolean isUnmistakable(String line) {
    SampleLine headline = new SampleLine(line, Spacing.of(line));
    boolean mayBeFolded =
        FoldedReader.startOfWeight(line) > 0
            && (line.indexOf(';') > 0 || (headline.tid < 0 && !line.startsWith("\t")));
    return !ScriptReader.isComment(line)
        && !mayBeFolded
        && (ScriptReader.isPaddedFrame(line) || headline.isCertain());
  }

  @Override
  public void read(InputStream in, AggregateBuilder into) throws IOException {
    InputStream buffered = new BufferedInputStream(in);
    buffered.mark(PREVIEW);
    boolean hasHeadlines = false;
    Spacing spacing = Spacing.SINGLE;
    for (String read : PastedText.preview(buffered.readNBytes(PREVIEW))) {
      String line = ScriptReader.spaced(read);
      if (!ScriptReader.isComment(line)) {
        spacing = spacing == Spacing.PADDED ? spacing : Spacing.of(line);
        hasHeadlines |=
            !ScriptReader.isPaddedFrame(line) && new SampleLine(line, Spacing.of(line)).isCertain();
      }
    }
    buffered.reset();
    new ScriptReader(into, hasHeadlines, spacing).read(buffered);
  }
}
