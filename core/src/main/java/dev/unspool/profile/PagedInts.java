package dev.unspool.profile;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An array of zeros whose pages are made when they are first written. It is quicker than a hash
 * where most of it is used, and cheap enough for each of thousands of threads to have one.
 */
final class PagedInts {
  private static final int PAGE = 512;

  private int[] @Nullable [] pages = new int[0][];

  int get(int index) {
    int[] page = index / PAGE < pages.length ? pages[index / PAGE] : null;
    return page == null ? 0 : page[index % PAGE];
  }

  void set(int index, int value) {
    if (index / PAGE >= pages.length) {
      pages = Arrays.copyOf(pages, 2 * (index / PAGE) + 1);
    }
    int[] page = pages[index / PAGE];
    if (page == null) {
      page = new int[PAGE];
      pages[index / PAGE] = page;
    }
    page[index % PAGE] = value;
  }
}
