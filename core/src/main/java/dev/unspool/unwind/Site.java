package dev.unspool.unwind;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.Binary;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Instruction;
import dev.unspool.unwind.flow.Analyser;
import dev.unspool.unwind.flow.Exit;
import dev.unspool.unwind.flow.Reach;
import dev.unspool.unwind.flow.Reach.Fit;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one sampled instruction or return address. Threads share it. What only a walk
 * without tables needs is worked out on first use, and twice if two threads meet there.
 */
final class Site {
  /** A virtual address in a binary that is at hand. A return address to Thumb is odd. */
  record Place(ImageTables tables, long address, boolean isReturn) {}

  private static final Site NO_TABLE = new Site(null, null, false, "no table", End.NO_TABLE);
  private static final Site NO_BINARY = new Site(null, null, false, "no binary", End.NO_BINARY);
  private static final Site WRONG_BINARY =
      new Site(null, null, false, "a binary of another build", End.WRONG_BINARY);

  /** The call before a return address: none, or one with a target, which is 0 if computed. */
  private record Call(boolean exists, long target) {}

  private final @Nullable Place place;
  private final @Nullable Row row;
  private final boolean isDisputed;
  private final String source;
  private final End failure;

  private volatile @Nullable List<Exit> exits;
  private volatile @Nullable Call call;
  private volatile @Nullable Reach reach;
  private volatile @Nullable Boolean lacksFrameRecord;
  private @Nullable LongObjectHashMap<@Nullable Row> rowsByEntry;

  private Site(
      @Nullable Place place, @Nullable Row row, boolean isDisputed, String source, End failure) {
    this.place = place;
    this.row = row;
    this.isDisputed = isDisputed;
    this.source = source;
    this.failure = failure;
  }

  static Site by(Place place, Row row, String source) {
    return new Site(place, row, false, source, End.BAD_TABLE);
  }

  /** A table covers it, but the instructions ahead say otherwise. */
  static Site disputed(Place place, Row row, String source) {
    return new Site(place, row, true, source + ", which the code disputes", End.BAD_TABLE);
  }

  static Site uncovered(Place place, End failure) {
    return new Site(place, null, false, "no table", failure);
  }

  /** An address in generated code, or outside what its file loads. */
  static Site unreadable() {
    return NO_TABLE;
  }

  /** An address in a binary for which there is no image, or none for this architecture. */
  static Site without(Binary binary) {
    if (!binary.kind().countsFromFile() || binary.kind() == Binary.Kind.JIT_LOAD) {
      return NO_TABLE;
    }
    return binary.isMismatched() || binary.image() != null ? WRONG_BINARY : NO_BINARY;
  }

  /** The row that can be followed without checks. */
  @Nullable Row row() {
    return isDisputed ? null : row;
  }

  @Nullable Row disputedRow() {
    return isDisputed ? row : null;
  }

  /** Where its row comes from, in words. */
  String source() {
    return source;
  }

  /** Why a stack ends here if no caller is found. */
  End failure() {
    return failure;
  }

  /** Whether its code is at hand, and is a compiler's: a runtime's may push any return address. */
  boolean hasCode() {
    return place != null && !place.tables().isGenerated();
  }

  List<Exit> exits() {
    List<Exit> known = exits;
    if (known == null) {
      known =
          place == null
              ? List.of()
              : place.tables().code().analyser.exits(place.address(), place.isReturn());
      exits = known;
    }
    return known;
  }

  /** Whether the return address is still, or again, in the link register and in no frame record. */
  boolean lacksFrameRecord(Architecture architecture) {
    Boolean known = lacksFrameRecord;
    if (known == null && place != null) {
      // Tables do not say when the frame pointer is set, and are late to say that it is restored.
      Analyser analyser = place.tables().code().analyser;
      Row own = analyser.epilogueAt(place.address());
      own = own != null ? own : row();
      own = own != null || exits().isEmpty() ? own : exits().getFirst().row();
      known =
          (own != null && own.returnAddress().countsFrom(architecture.lr()))
              || analyser.isBeforeFrameRecord(place.address());
      lacksFrameRecord = known;
    }
    return known != null && known;
  }

  /** False if the code shows that nothing returns to this address. */
  boolean canBeReturnedTo() {
    // The kernel and Go's runtime push return addresses without making a call.
    return place == null
        || !hasCode()
        || call(place).exists()
        || (row != null && (row.isSignalFrame() || row.isOutermost()));
  }

  /** How well the call before this return address explains a frame at another site. */
  Fit fit(Site callee, long modeBit) {
    boolean isTrampoline = row != null && row.isSignalFrame(); // whatever lies before it
    if (place == null || !hasCode() || isTrampoline || call(place).target() == 0) {
      return canBeReturnedTo() ? Fit.POSSIBLE : Fit.NONE;
    }
    Reach known = reach;
    if (known == null) {
      known = place.tables().code().analyser.reachOf(call(place).target());
      reach = known;
    }
    return callee.place != null && callee.place.tables() == place.tables()
        ? known.fit(callee.place.address() & ~modeBit)
        : known.fitElsewhere();
  }

  /** The row here, if the function was entered by the call before that return address. */
  synchronized @Nullable Row rowIfCalledFrom(Site caller) {
    if (place == null || caller.place == null || caller.place.tables() != place.tables()) {
      return null;
    }
    long entry = caller.call(caller.place).target();
    if (rowsByEntry == null) {
      rowsByEntry = new LongObjectHashMap<>();
    }
    if (entry != 0 && !rowsByEntry.containsKey(entry)) {
      rowsByEntry.put(entry, place.tables().code().analyser.rowWithin(entry, place.address()));
    }
    return rowsByEntry.get(entry);
  }

  private Call call(Place own) {
    Call known = call;
    if (known == null) {
      Instruction before = own.tables().code().decoder.callBefore(own.address());
      known = new Call(before != null, before == null ? 0 : before.target());
      call = known;
    }
    return known;
  }
}
