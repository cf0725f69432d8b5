package dev.unspool.process;

import dev.unspool.stack.Language;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Mappings in order of address, without overlaps. They lie in pages, so that a changed copy shares
 * all but one or two with its original, however many there are.
 */
final class Mappings {
  static final Mappings NONE = new Mappings(new Mapping[][] {{}});

  private static final int PAGE = 256;

  private final Mapping[][] pages; // only a lone page can be empty

  private Mappings(Mapping[][] pages) {
    this.pages = pages;
  }

  List<Mapping> all() {
    return List.of(flatten(0, pages.length - 1));
  }

  /** The end of the highest mapping of real memory, or 0 if there is none. */
  long end() {
    for (int page = pages.length - 1; page >= 0; page--) {
      for (int index = pages[page].length - 1; index >= 0; index--) {
        if (!Language.isFrame(pages[page][index].start())) {
          return pages[page][index].end();
        }
      }
    }
    return 0;
  }

  @Nullable Mapping at(long address) {
    Mapping[] page = pages[pageOf(address)];
    int index = firstEndingAfter(page, address);
    return index < page.length && page[index].contains(address) ? page[index] : null;
  }

  Mappings with(Mapping added) {
    int first = pageOf(added.start());
    int last = pageOf(added.end());
    Mapping[] changed = overlay(flatten(first, last), added);
    if (pages.length == 1 && changed.length <= PAGE) {
      return new Mappings(new Mapping[][] {changed});
    }
    int parts = Math.ceilDiv(changed.length, PAGE);
    List<Mapping[]> result = new ArrayList<>(Arrays.asList(pages).subList(0, first));
    for (int part = 0; part < parts; part++) {
      int from = part * changed.length / parts;
      result.add(Arrays.copyOfRange(changed, from, (part + 1) * changed.length / parts));
    }
    result.addAll(Arrays.asList(pages).subList(last + 1, pages.length));
    return new Mappings(result.toArray(new Mapping[0][]));
  }

  private static Mapping[] overlay(Mapping[] mappings, Mapping added) {
    int first = firstEndingAfter(mappings, added.start());
    int after = firstEndingAfter(mappings, added.end());
    boolean splitsFirst = startsBefore(mappings, first, added.start());
    int place = splitsFirst ? first + 1 : first;
    Mapping[] changed = new Mapping[place + 1 + mappings.length - after];
    System.arraycopy(mappings, 0, changed, 0, first);
    System.arraycopy(mappings, after, changed, place + 1, mappings.length - after);
    changed[place] = added;
    if (splitsFirst) {
      changed[first] = mappings[first].between(mappings[first].start(), added.start());
    }
    if (startsBefore(mappings, after, added.end())) {
      changed[place + 1] = mappings[after].between(added.end(), mappings[after].end());
    }
    return changed;
  }

  private Mapping[] flatten(int firstPage, int lastPage) {
    if (firstPage == lastPage) {
      return pages[firstPage];
    }
    List<Mapping> flat = new ArrayList<>();
    for (int page = firstPage; page <= lastPage; page++) {
      flat.addAll(Arrays.asList(pages[page]));
    }
    return flat.toArray(new Mapping[0]);
  }

  /** The last page that starts at or below an address, or else the first. */
  private int pageOf(long address) {
    int low = 0;
    for (int high = pages.length - 1; low < high; ) {
      int middle = (low + high + 1) >>> 1;
      if (Long.compareUnsigned(pages[middle][0].start(), address) <= 0) {
        low = middle;
      } else {
        high = middle - 1;
      }
    }
    return low;
  }

  private static boolean startsBefore(Mapping[] mappings, int index, long address) {
    return index < mappings.length && Long.compareUnsigned(mappings[index].start(), address) < 0;
  }

  private static int firstEndingAfter(Mapping[] mappings, long address) {
    int low = 0;
    for (int high = mappings.length; low < high; ) {
      int middle = (low + high) >>> 1;
      if (Long.compareUnsigned(mappings[middle].end(), address) <= 0) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
