package dev.unspool.exchange.text;

import dev.unspool.exchange.Importer;
import dev.unspool.profile.AggregateBuilder;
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

  /** A folded stack may end in a padded number, and have any words before it. */
  private static boolean isUnmistakable(String line) {
    if (line.startsWith("#") || (line.indexOf(';') > 0 && FoldedReader.startOfWeight(line) > 0)) {
      return false;
    }
    return ScriptReader.isPaddedFrame(line) || new Headline(line).isCertain();
  }

  @Override
  public void read(InputStream in, AggregateBuilder into) throws IOException {
    new ScriptReader(into).read(new Lines(in));
  }
}
