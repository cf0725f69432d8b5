package dev.unspool.fdo.llvm;

import com.carrotsearch.hppc.LongArrayDeque;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Position;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The probes of a build with {@code -fpseudo-probe-for-profiling}. Each block and call of a
 * function got one before it was optimised. They take no code, and are copied along with their
 * block, so the counts of a probe's copies add up to that of the block in the source.
 */
final class PseudoProbes {

  /** A function, or a place where it was inlined into {@code caller}. */
  static final class Owner {
    final FunctionName name;
    final @Nullable Owner caller;
    final Position site;

    /** Its own, and not those of what is inlined into it. */
    final List<Probe> probes = new ArrayList<>();

    private Owner(FunctionName name, @Nullable Owner caller, Position site) {
      this.name = name;
      this.caller = caller;
      this.site = site;
    }

    Owner outermost() {
      return caller == null ? this : caller.outermost();
    }
  }

  record Probe(long address, Owner owner, Position position, boolean isCall) {
    boolean isEntry() {
      return position.offset() == 1;
    }
  }

  private static final int TYPE = 0xf; // 0 for a block, else a call
  private static final int IS_SENTINEL = 0x20;
  private static final int HAS_DISCRIMINATOR = 0x40;
  private static final int IS_DELTA = 0x80;
  private static final int DEEPEST_INLINING = 1024;
  private static final long NOWHERE = Long.MIN_VALUE;

  private final LongObjectHashMap<FunctionName> names = new LongObjectHashMap<>();
  private final Map<FunctionName, Long> checksums = new HashMap<>();
  private final LongObjectHashMap<LongArrayDeque> starts = new LongObjectHashMap<>();
  private final List<Probe> probes = new ArrayList<>();
  private final MessageDigest md5;
  private long address;
  private boolean isAbsolute;

  PseudoProbes(ByteBuffer descriptions) {
    for (Cursor in = new Cursor(descriptions); in.hasRemaining(); ) {
      long guid = in.u64();
      long checksum = in.u64();
      FunctionName name = new FunctionName(Text.decode(in.copy(in.uleb())));
      names.put(guid, name);
      checksums.putIfAbsent(name, checksum);
    }
    try {
      md5 = MessageDigest.getInstance("MD5");
    } catch (NoSuchAlgorithmException everyJdkHasIt) {
      throw new AssertionError(everyJdkHasIt);
    }
  }

  /** Symbols of one name come in the order of the symbol table, which is that of their probes. */
  void addSymbol(String name, long start) {
    long guid =
        ByteBuffer.wrap(md5.digest(Text.encode(name))).order(ByteOrder.LITTLE_ENDIAN).getLong();
    if (!starts.containsKey(guid)) {
      starts.put(guid, new LongArrayDeque());
    }
    starts.get(guid).addLast(start);
  }

  /** To be called once all symbols are known. */
  void read(ByteBuffer section) {
    for (Cursor in = new Cursor(section); in.hasRemaining(); ) {
      readFunction(in, null, 0, 0);
    }
    probes.sort(Comparator.comparingLong(Probe::address));
  }

  /**
   * Each address counts from the one before. Until LLVM 15 the first of a section is absolute. From
   * 16 the first of a function counts from its symbol, or from the symbol that a sentinel names, as
   * that of a cold part.
   */
  private void readFunction(Cursor in, @Nullable Owner caller, int site, int depth) {
    long guid = in.u64();
    FunctionName name = names.get(guid);
    if (name == null || depth > DEEPEST_INLINING) {
      throw new Malformed(name == null ? "a function is not described" : "they nest too deeply");
    }
    Owner owner = new Owner(name, caller, new Position(site, 0));
    long count = in.uleb();
    long inlinees = in.uleb();
    if (caller == null && !isAbsolute && (count == 0 || !startsWithAddress(in))) {
      address = takeStart(guid);
    }
    for (long i = 0; i < count; i++) {
      readProbe(in, owner);
    }
    for (long i = 0; i < inlinees; i++) {
      int call = (int) in.uleb();
      readFunction(in, owner, call, depth + 1);
    }
  }

  private static boolean startsWithAddress(Cursor in) {
    Cursor ahead = Cursor.at(in.bytes(), in.position());
    ahead.uleb();
    return (ahead.u8() & IS_DELTA) == 0;
  }

  private void readProbe(Cursor in, Owner owner) {
    int index = (int) in.uleb();
    int bits = in.u8();
    boolean isSentinel = (bits & IS_SENTINEL) != 0;
    if ((bits & IS_DELTA) != 0) {
      address += in.sleb();
    } else {
      address = isSentinel ? takeStart(in.u64()) : in.u64();
      isAbsolute |= !isSentinel;
    }
    int discriminator = (bits & HAS_DISCRIMINATOR) != 0 ? (int) in.uleb() : 0;
    if (!isSentinel) {
      Probe probe =
          new Probe(address, owner, new Position(index, discriminator), (bits & TYPE) != 0);
      owner.probes.add(probe);
      probes.add(probe);
    }
  }

  /** The linker may have dropped a function and kept its probes. */
  private long takeStart(long guid) {
    LongArrayDeque known = starts.get(guid);
    return known == null || known.isEmpty() ? NOWHERE : known.removeFirst();
  }

  long checksum(FunctionName function) {
    return checksums.getOrDefault(function, 0L);
  }

  /** Those at the addresses from {@code first} to {@code last}. */
  List<Probe> between(long first, long last) {
    return probes.subList(firstAbove(first - 1), firstAbove(last));
  }

  @Nullable Probe callAt(long at) {
    for (Probe probe : between(at, at)) {
      if (probe.isCall) {
        return probe;
      }
    }
    return null;
  }

  private int firstAbove(long limit) {
    int low = 0;
    for (int high = probes.size(); low < high; ) {
      int middle = (low + high) >>> 1;
      if (probes.get(middle).address <= limit) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
    return low;
  }
}
