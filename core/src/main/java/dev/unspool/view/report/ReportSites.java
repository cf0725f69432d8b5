package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.stack.End;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Numbers the sites that a report can tell apart, so that all further work is done on ints. Each
 * has a <em>key</em>, which is equal for sites of one row, and a <em>call</em>, which is equal for
 * those that a call graph draws as one.
 */
final class ReportSites {
  static final int NONE = -1;

  private static final int UNSEEN = -2;

  private final Names names;
  private final Functions functions;
  private final Spelling spelling;
  private final List<Column> columns;
  private final GraphStyle.Key graphKey;
  private final RowFilter filter;

  private final int[][] ofFrame;
  private final int[] sampled;
  private final Map<String, Integer> texts = new HashMap<>();
  private final PairIndex tuples = new PairIndex();
  private final PairIndex calls = new PairIndex();
  private final PairIndex numbers = new PairIndex();
  private final List<ReportSite> sites = new ArrayList<>();
  private final IntArrayList siteOfCall = new IntArrayList();

  ReportSites(Names names, Spelling spelling, List<Column> columns, Report.Options options) {
    this.names = names;
    functions = names.functions();
    this.spelling = spelling;
    this.columns = columns;
    graphKey = options.graph().key;
    filter = options.filter();
    ofFrame = new int[names.frames().size()][];
    sampled = new int[ofFrame.length];
    Arrays.fill(sampled, UNSEEN);
  }

  /** The physical function, then those inlined into it. None if the frame is to be hidden. */
  int[] of(int frame) {
    int[] levels = ofFrame[frame];
    if (levels == null) {
      levels = expand(frame);
      ofFrame[frame] = levels;
    }
    return levels;
  }

  /**
   * Where a sample at this frame counts as its own: as in perf, in the physical function but on the
   * innermost source line. {@link #NONE} if the frame is to be hidden.
   */
  int sampled(int frame) {
    if (sampled[frame] == UNSEEN) {
      sampled[frame] = isHidden(frame) ? NONE : number(frame, 0, false);
    }
    return sampled[frame];
  }

  /** The pseudo-frame under which the stacks with this end are gathered. */
  int rootOf(End end) {
    int function = functions.cut(end);
    ReportSite root =
        new ReportSite(ReportSite.NO_FRAME, 0, 0, null, function, function, false, false);
    return number(root, filter.acceptsAllCode());
  }

  ReportSite get(int site) {
    return sites.get(site);
  }

  /** {@link #NONE} for a site that is filtered out and so belongs to no row. */
  int key(int site) {
    return numbers.first(site);
  }

  int call(int site) {
    return (int) numbers.second(site);
  }

  int callCount() {
    return calls.size();
  }

  ReportSite ofCall(int call) {
    return sites.get(siteOfCall.get(call));
  }

  private int[] expand(int frame) {
    int[] levels = new int[isHidden(frame) ? 0 : functions.of(frame).length];
    for (int i = 0; i < levels.length; i++) {
      levels[i] = number(frame, levels.length - 1 - i, i > 0);
    }
    return levels;
  }

  private boolean isHidden(int frame) {
    return filter.hidesUnresolved() && !isNamed(frame);
  }

  boolean isNamed(int frame) {
    return functions.hasSymbol(functions.physical(frame));
  }

  /** A frame's own site, which unlike a numbered one stands for no other. */
  ReportSite at(int frame) {
    return siteOf(frame, 0, false);
  }

  private int number(int frame, int level, boolean isInlined) {
    ReportSite site = siteOf(frame, level, isInlined);
    return number(site, filter.accepts(names.of(frame).binary(), functions, site.function()));
  }

  private ReportSite siteOf(int frame, int level, boolean isInlined) {
    Location at = names.of(frame);
    int[] levels = functions.of(frame);
    int function = levels[isInlined ? levels.length - 1 - level : 0];
    long address = names.frames().shownAddress(frame);
    boolean isKernel = at.binary().kind().isKernel() || address < 0;
    return new ReportSite(
        frame, level, address, at.symbol(), function, levels[0], isInlined, isKernel);
  }

  private int number(ReportSite site, boolean hasRow) {
    int call = callOf(site);
    int number = numbers.intern(hasRow ? keyOf(site) : NONE, call);
    if (number == sites.size()) {
      sites.add(site);
    }
    if (call == siteOfCall.size()) {
      siteOfCall.add(number);
    }
    return number;
  }

  private int keyOf(ReportSite site) {
    int key = tuples.intern(Integer.MIN_VALUE, 0); // the empty tuple
    for (Column column : columns) {
      if (column == Column.SYMBOL) {
        key = tuples.intern(key, function(site));
      } else if (column.kind == Column.Kind.CODE) {
        key = tuples.intern(key, text(spelling.cell(column, site)));
      }
    }
    return key;
  }

  /** As in perf, a graph knows an inlined function by its name alone, and a row by its host too. */
  private int callOf(ReportSite site) {
    int function = site.isInlined() ? ~text(functions.name(site.function())) : function(site);
    long place =
        switch (graphKey) {
          case FUNCTION -> 0;
          case ADDRESS -> site.address();
          case SRCLINE -> text(spelling.placeOfCall(site));
        };
    return calls.intern(function, place);
  }

  /** A number that is equal for the sites of one function. */
  int function(ReportSite site) {
    long address = functions.isKnown(site.host()) || site.isInlined() ? 0 : site.address();
    // Frames that came with their names have one row for all copies of a function.
    int host = site.symbol() == null ? site.function() : site.host();
    return tuples.intern(tuples.intern(~site.function(), host), address);
  }

  int text(String text) {
    Integer number = texts.get(text);
    if (number == null) {
      number = texts.size();
      texts.put(text, number);
    }
    return number;
  }
}
