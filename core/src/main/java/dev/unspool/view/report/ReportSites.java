package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.Numbering;
import dev.unspool.base.PairIndex;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.stack.End;
import dev.unspool.view.report.Report.Flag;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;

/**
 * Numbers the sites that a report can tell apart, so that all further work is done on ints. Each
 * has a <em>key</em>, which is equal for sites of one row, and a <em>call</em>, which is equal for
 * those that a call graph draws as one.
 */
final class ReportSites {
  static final int NONE = -1;

  private static final int UNSEEN = -2;
  private static final int[] NO_SITES = {};

  private final Names names;
  private final Functions functions;
  private final Spelling spelling;
  private final List<Column> columns;
  private final GraphStyle.Key graphKey;
  private final RowFilter filter;

  private final boolean hidesUnresolved;
  private final IntFunction<int[]> levels;
  private final int[] sampled;
  private final Numbering<String> texts = new Numbering<>();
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
    hidesUnresolved = options.has(Flag.HIDE_UNRESOLVED);
    levels =
        functions.renumbered(
            (frame, depth) -> number(frame, functions.of(frame).length - 1 - depth, depth > 0));
    sampled = new int[names.frames().size()];
    Arrays.fill(sampled, UNSEEN);
  }

  /** The physical function, then those inlined into it. None if the frame is to be hidden. */
  int[] of(int frame) {
    return isHidden(frame) ? NO_SITES : levels.apply(frame);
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
        new ReportSite(
            ReportSite.NO_FRAME, 0, 0, null, function, function, false, functions.binary(function));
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

  private boolean isHidden(int frame) {
    return hidesUnresolved && !isNamed(frame);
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
    return number(site, filter.accepts(site.binary(), functions, site.function()));
  }

  private ReportSite siteOf(int frame, int level, boolean isInlined) {
    Location at = names.of(frame);
    int[] numbers = functions.of(frame);
    long address = names.frames().shownAddress(frame);
    if (functions.countsInlinedAsCalled(frame)) {
      int method = numbers[numbers.length - 1 - level];
      return new ReportSite(frame, level, address, at.symbol(), method, method, false, at.binary());
    }
    int function = numbers[isInlined ? numbers.length - 1 - level : 0];

    return new ReportSite(
        frame, level, address, at.symbol(), function, numbers[0], isInlined, at.binary());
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
      if (column.key == SortKey.SYMBOL) {
        key = tuples.intern(key, function(site));
      } else if (column.kind == SortKey.Kind.CODE) {
        key = tuples.intern(key, text(spelling.cell(column.key, site)));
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
    return texts.of(text);
  }
}
