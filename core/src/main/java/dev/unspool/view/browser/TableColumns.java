package dev.unspool.view.browser;

import dev.unspool.view.report.Histogram;
import dev.unspool.view.report.HistogramEntry;
import dev.unspool.view.report.HistogramEntry.Figure;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jline.utils.AttributedString;

/** Lays the entries of a table out for one width of the screen. */
final class TableColumns {
  private static final int MARK_WIDTH = 2;
  private static final int SHARE_WIDTH = 8;
  private static final int COUNT_WIDTH = 12;
  private static final int INDENT = 2;
  private static final int LEAST_WIDTH = 7;

  /** The light rows after these are cut to the widths that suit these. */
  private static final int MEASURED_ROWS = 100;

  /** When columns must shrink, one of symbols keeps so many times the spare room of any other. */
  private static final int SYMBOL_SHARE = 5;

  final int width;
  private final Histogram table;
  private final List<Integer> figureWidths = new ArrayList<>();
  private final int[] widths;

  TableColumns(Histogram table, List<HistogramEntry> entries, int width) {
    this.table = table;
    this.width = width;
    int excess = MARK_WIDTH - width;
    for (Histogram.Heading heading : table.weightHeadings()) {
      int each = heading.isShare() ? SHARE_WIDTH : COUNT_WIDTH;
      figureWidths.addAll(Collections.nCopies(heading.figures(), each));
      excess += each * heading.figures();
    }
    List<String> headings = table.keyHeadings();
    widths = new int[headings.size()];
    for (int i = 0; i < widths.length; i++) {
      widths[i] = LEAST_WIDTH;
      for (HistogramEntry entry : entries.subList(0, Math.min(entries.size(), MEASURED_ROWS))) {
        widths[i] =
            Math.clamp(entry.texts().get(i).text().length(), widths[i], Math.max(widths[i], width));
      }
      widths[i] = Math.max(widths[i], headings.get(i).length());
      excess += INDENT + widths[i];
    }
    for (; excess > 0 && widths.length > 0; excess--) {
      int widest = 0;
      for (int i = 1; i < widths.length; i++) {
        widest = spare(i, headings) > spare(widest, headings) ? i : widest;
      }
      widths[widest] = Math.max(LEAST_WIDTH, widths[widest] - 1);
    }
  }

  private int spare(int column, List<String> headings) {
    String heading = headings.get(column);
    int beyondHeading = widths[column] - Math.min(heading.length(), width / 6);
    return beyondHeading * (heading.endsWith("Symbol") ? 1 : SYMBOL_SHARE);
  }

  AttributedString heading() {
    Ink ink = new Ink().spaces(MARK_WIDTH);
    for (Histogram.Heading heading : table.weightHeadings()) {
      ink.right(
          heading.text(), heading.figures() * (heading.isShare() ? SHARE_WIDTH : COUNT_WIDTH));
    }
    for (int i = 0; i < widths.length; i++) {
      ink.spaces(INDENT).left(table.keyHeadings().get(i), widths[i]);
    }
    return ink.done();
  }

  /** Lines are moved left so that one of the depth {@code focus} has room for its name. */
  AttributedString line(Outline.Line line, char mark, int focus) {
    HistogramEntry entry = line.entry();
    int indent = INDENT * line.depth() - Math.max(0, INDENT * focus - width / 3);
    Ink ink = new Ink().spaces(indent).text(mark + " ");
    if (entry.kind() == HistogramEntry.Kind.CALL) {
      Figure share = entry.figures().getFirst();
      if (line.follows()) {
        ink.spaces(SHARE_WIDTH);
      } else {
        ink.share(share.amount(), share.whole(), SHARE_WIDTH);
      }
    } else {
      for (int i = 0; i < figureWidths.size(); i++) {
        Figure figure = entry.figures().get(i);
        if (figure.whole() == Figure.COUNT) {
          ink.right(Long.toUnsignedString(figure.amount()), figureWidths.get(i));
        } else {
          ink.share(figure.amount(), figure.whole(), figureWidths.get(i));
        }
      }
    }
    for (int i = 0; i < entry.texts().size(); i++) {
      ink.spaces(INDENT);
      int room = i == entry.texts().size() - 1 ? width - ink.length() : widths[i];
      HistogramEntry.Cell cell = entry.texts().get(i);
      ink.left(cell.text().length() > room ? cell.shortened().apply(room) : cell.text(), room);
    }
    return ink.done();
  }
}
