package dev.unspool.unwind;

import dev.unspool.elf.Binary;
import dev.unspool.elf.Image;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import org.jspecify.annotations.Nullable;

/** One worker's direct-mapped caches in front of the shared {@link Tables}. */
final class SiteCache {
  private static final int RULE_BITS = 15;
  private static final int SITE_BITS = 12;
  private static final long GOLDEN_RATIO = 0x9e3779b97f4a7c15L;

  // A key is: the binary's number, a file offset, the word size, whether a call returns there.
  private static final int OFFSET_SHIFT = 4;
  private static final int OFFSET_BITS = 36;

  private final Tables tables;
  private final long[] keysAndRules = new long[2 << RULE_BITS];
  private final long[] siteKeys = new long[1 << SITE_BITS];
  private final Site[] sites = new Site[1 << SITE_BITS];

  @SuppressWarnings("NullAway.Init") // see use
  private Snapshot sample;

  SiteCache(Tables tables) {
    this.tables = tables;
  }

  /** Says which sample the look-ups that follow are for. */
  void use(Snapshot snapshot) {
    sample = snapshot;
  }

  long rule(Mapping mapping, long address, boolean isReturn) {
    long key = key(mapping, address, isReturn);
    int slot = 2 * (int) ((key * GOLDEN_RATIO) >>> (Long.SIZE - RULE_BITS));
    if (keysAndRules[slot] != key) {
      fill(slot, key, mapping.binary());
    }
    return keysAndRules[slot + 1];
  }

  Site site(Mapping mapping, long address, boolean isReturn) {
    if (mapping.binary().kind() == Binary.Kind.JIT) {
      return tables.inGeneratedCode(sample, address, isReturn);
    }
    long key = key(mapping, address, isReturn);
    int slot = (int) ((key * GOLDEN_RATIO) >>> (Long.SIZE - SITE_BITS));
    if (siteKeys[slot] != key) {
      ImageTables known = tablesOf(mapping.binary());
      sites[slot] =
          known != null ? known.site(offset(key), isReturn) : Site.without(mapping.binary());
      siteKeys[slot] = key;
    }
    return sites[slot];
  }

  /** The address at which the function of an instruction starts, or else its own. */
  long functionOf(AddressSpace space, long pc) {
    Mapping mapping = space.at(pc);
    ImageTables known = mapping == null ? null : tablesOf(mapping.binary());
    return mapping == null || known == null
        ? pc
        : pc - known.offsetInFunction(mapping.relative(pc));
  }

  private void fill(int slot, long key, Binary binary) {
    ImageTables known = tablesOf(binary);
    keysAndRules[slot + 1] = known == null ? Rule.GENERAL : known.rule(offset(key), (key & 1) != 0);
    keysAndRules[slot] = key;
  }

  @Nullable ImageTables tablesOf(Binary binary) {
    Image image = binary.kind().countsFromFile() ? binary.image() : null;
    Site.Kind kind =
        binary.kind() == Binary.Kind.JIT_LOAD ? Site.Kind.GENERATED : Site.Kind.COMPILED;
    return image != null && sample.architecture().equals(image.file().architecture())
        ? tables.of(image, sample.architecture(), kind)
        : null;
  }

  /** Never 0, which marks an empty slot. */
  private long key(Mapping mapping, long address, boolean isReturn) {
    Binary binary = mapping.binary();
    long offset =
        binary.kind().countsFromFile() ? address - mapping.start() + mapping.fileOffset() : 0;
    long place = (binary.number() + 1L) << OFFSET_BITS | (offset >>> OFFSET_BITS == 0 ? offset : 0);
    return place << OFFSET_SHIFT | sample.wordSize() | (isReturn ? 1 : 0);
  }

  private static long offset(long key) {
    return key >>> OFFSET_SHIFT & ((1L << OFFSET_BITS) - 1);
  }
}
