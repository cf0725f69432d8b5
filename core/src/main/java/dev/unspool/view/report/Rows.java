package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.PairIndex;
import dev.unspool.profile.BranchLog;

/**
 * Numbers the rows of a table. A row is a group of {@link LabelGroups}, a key of {@link
 * ReportSites} and, in a table of branches, one of {@link BranchKeys}.
 */
final class Rows {
  static final int NONE = -1;

  private final ReportSites sites;
  private final PairIndex numbers = new PairIndex();
  private final IntArrayList examples = new IntArrayList();

  private final IntArrayList exampleBranches = new IntArrayList();

  Rows(ReportSites sites) {
    this.sites = sites;
  }

  int size() {
    return numbers.size();
  }

  /** {@link #NONE} if the site is filtered out. */
  int of(int group, int site) {
    return of(group, site, 0, BranchLog.NONE);
  }

  int of(int group, int site, int branchKey, int branch) {
    int key = sites.key(site);
    if (key == ReportSites.NONE) {
      return NONE;
    }
    int row = numbers.intern(group, (long) branchKey << 32 | key);
    if (row == examples.size()) {
      examples.add(site);
      exampleBranches.add(branch);
    }
    return row;
  }

  int group(int row) {
    return numbers.first(row);
  }

  /** One of the row's branches. */
  int branch(int row) {
    return exampleBranches.get(row);
  }

  /** One of the row's sites, which all read alike in its columns. */
  ReportSite site(int row) {
    return sites.get(examples.get(row));
  }
}
