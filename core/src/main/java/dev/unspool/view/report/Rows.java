package dev.unspool.view.report;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.PairIndex;

/** Numbers the rows of a table. A row is a group of {@link Threads} and a key of {@link Sites}. */
final class Rows {
  static final int NONE = -1;

  private final Sites sites;
  private final PairIndex numbers = new PairIndex();
  private final IntArrayList examples = new IntArrayList();

  Rows(Sites sites) {
    this.sites = sites;
  }

  int size() {
    return numbers.size();
  }

  /** {@link #NONE} if the site is filtered out. */
  int of(int group, int site) {
    int key = sites.key(site);
    if (key == Sites.NONE) {
      return NONE;
    }
    int row = numbers.intern(group, key);
    if (row == examples.size()) {
      examples.add(site);
    }
    return row;
  }

  int group(int row) {
    return numbers.first(row);
  }

  /** One of the row's sites, which all read alike in its columns. */
  Site site(int row) {
    return sites.get(examples.get(row));
  }
}
