package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.PairIndex;

/**
 * Numbers the rows of a table. A row is a group of {@link LabelGroups}, a key of {@link
 * ReportSites} and one of its {@link RowSource}.
 */
final class Rows {
  static final int NONE = -1;

  private final ReportSites sites;
  private final PairIndex numbers = new PairIndex();
  private final IntArrayList examples = new IntArrayList();

  Rows(ReportSites sites) {
    this.sites = sites;
  }

  int size() {
    return numbers.size();
  }

  /** {@link #NONE} if the group or the site is filtered out. */
  int of(int group, int site, int ownKey) {
    int key = sites.key(site);
    if (key == ReportSites.NONE || group == LabelGroups.NONE) {
      return NONE;
    }
    int row = numbers.intern(group, (long) ownKey << 32 | key);
    if (row == examples.size()) {
      examples.add(site);
    }
    return row;
  }

  int group(int row) {
    return numbers.first(row);
  }

  /** One of the row's sites, which all read alike in its columns. */
  ReportSite site(int row) {
    return sites.get(examples.get(row));
  }
}
