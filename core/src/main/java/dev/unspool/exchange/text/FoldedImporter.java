package dev.unspool.exchange.text;

import dev.unspool.exchange.Importer;
import dev.unspool.profile.AggregateBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;

/** Reads lines such as {@code main;parse;read 12}. */
public final class FoldedImporter implements Importer {
  /** So many lines of a title may precede the stacks. */
  private static final int MAX_TITLE = 10;

  @Override
  public String name() {
    return "folded stacks";
  }

  /** Some early line has calls and a weight, or most have a weight. */
  @Override
  public boolean recognises(byte[] start) {
    List<String> lines = PastedText.preview(start);
    int seen = 0;
    int weighted = 0;
    for (String line : lines) {
      if (!FoldedReader.isComment(line)) {
        boolean hasWeight = FoldedReader.startOfWeight(line) > 0;
        boolean isCutOff = start.length == PREVIEW && line.length() > PREVIEW / 4;
        if (seen++ <= MAX_TITLE && line.indexOf(';') > 0 && (hasWeight || isCutOff)) {
          return true;
        }
        weighted += hasWeight ? 1 : 0;
      }
    }
    return 2 * weighted > seen;
  }

  @Override
  public void read(InputStream in, AggregateBuilder into) throws IOException {
    new FoldedReader(into).read(in);
  }
}
