package dev.unspool.exchange;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An array whose pages are made when they are first written. It is quicker than a hash where most
 * of it is used, and cheap enough for each of thousands of threads to have one.
 */
final class PagedInts {
  private static final int PAGE = 256;

  private final int[] @Nullable [] pages;
  private final int unset;

  PagedInts(int length, int unset) {
    pages = new int[Math.ceilDiv(length, PAGE)][];
    this.unset = unset;
  }

  int get(int index) {
    int[] page = pages[index / PAGE];
    return page == null ? unset : page[index % PAGE];
  }

  void set(int index, int value) {
    int[] page = pages[index / PAGE];
    if (page == null) {
      page = new int[PAGE];
      Arrays.fill(page, unset);
      pages[index / PAGE] = page;
    }
    page[index % PAGE] = value;
  }
}
