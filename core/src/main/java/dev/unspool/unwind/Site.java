package dev.unspool.unwind;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.elf.Binary;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Instruction;
import dev.unspool.stack.End;
import dev.unspool.unwind.flow.Analyser;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What is known of one sampled instruction or return address. Threads share it. What only a walk
 * without tables needs is worked out on first use, and twice if two threads meet there.
 */
final class Site {
  enum Kind {
    /** In a file that is at hand. */
    COMPILED,
    /** A runtime's, which may push any return address and patch any call. */
    GENERATED,
    /** In a file that is not at hand. */
    MISSING,
    MISSING_VDSO,
    /** In no code at all, though the mapping may be executable. */
    DATA
  }

  /**
   * A virtual address in code that can be read. A return address to Thumb is odd.
   *
   * @param image null for generated code
   */
  record Place(Analyser analyser, @Nullable ImageCode image, long address, boolean isReturn) {}

  static final Site UNREAD_GENERATED = unread(Kind.GENERATED, "unread code", End.NO_TABLE);
  static final Site NO_CODE = unread(Kind.DATA, "no code", End.NO_TABLE);
  private static final Site NO_VDSO = unread(Kind.MISSING_VDSO, "no binary", End.NO_BINARY);
  private static final Site NO_BINARY = unread(Kind.MISSING, "no binary", End.NO_BINARY);
  private static final Site WRONG_BINARY =
      unread(Kind.MISSING, "a binary of another build", End.WRONG_BINARY);

  private final Kind kind;
  private final @Nullable Place place;
  private final @Nullable Row row;
  private final String source;
  private final End failure;
  private final @Nullable Instruction call;
  private volatile @Nullable List<Claim> claims;
  private volatile @Nullable Boolean lacksFrameRecord;
  private volatile @Nullable Boolean isPlanted;
  private volatile @Nullable Long frameSize;
  private volatile boolean ownsRecord;
  private boolean isLive;
  private @Nullable LongObjectHashMap<@Nullable Row> rowsByEntry;

  private Site(Kind kind, @Nullable Place place, @Nullable Row row, String source, End failure) {
    this.kind = kind;
    this.place = place;
    this.row = row;
    this.source = source;
    this.failure = failure;
    call =
        place == null || !place.isReturn()
            ? null
            : place.analyser().decoder().callBefore(place.address());
  }

  private static Site unread(Kind kind, String source, End failure) {
    return new Site(kind, null, null, source, failure);
  }

  /** {@code source} says in words where its row comes from, or why it has none. */
  static Site at(Place place, @Nullable Row row, String source, End failure) {
    return new Site(
        place.image() == null ? Kind.GENERATED : Kind.COMPILED, place, row, source, failure);
  }

  /** In the generated code of a running process. */
  static Site live(Place place) {
    Site site = at(place, null, "generated code", End.NO_TABLE);
    site.isLive = true;
    var _ = site.claims(); // now, while the process can be read
    return site;
  }

  /** An address in a binary for which there is no image, or none for this architecture. */
  static Site without(Binary binary) {
    return switch (binary.kind()) {
      case JIT, JIT_LOAD, LANGUAGE -> UNREAD_GENERATED;
      case VDSO -> NO_VDSO;
      case FILE -> binary.isMismatched() || binary.image() != null ? WRONG_BINARY : NO_BINARY;
      case KERNEL, MODULE, MEMORY -> NO_CODE;
    };
  }

  Kind kind() {
    return kind;
  }

  /** Null if its code cannot be read. */
  @Nullable Place place() {
    return place;
  }

  /** The row of a table, unless the code shows that to be wrong. */
  @Nullable Row row() {
    return row;
  }

  String source() {
    return source;
  }

  /** Why a stack ends here if no caller is found. */
  End failure() {
    return failure;
  }

  /** The call that would return here. */
  @Nullable Instruction call() {
    return call;
  }

  /**
   * Whether its function ends a throw by overwriting what it has saved with the registers of the
   * catching frame. Only such a function saves the first registers, which carry the exception.
   */
  boolean mayInstallContext() {
    return row != null
        && !row.isSignalFrame()
        && row.rule(0) != null
        && (row.rule(1) != null || row.rule(2) != null);
  }

  /** False if the code shows that nothing returns to this address. */
  boolean canBeReturnedTo() {
    // The kernel and Go's runtime push return addresses without making a call.
    return (kind != Kind.COMPILED && kind != Kind.DATA)
        || call != null
        || (row != null && (row.isSignalFrame() || row.isOutermost()));
  }

  /**
   * Whether this may be what a runtime puts in the place of a return address when it sets up a new
   * stack, as {@code makecontext} does: code that follows no call, and that starts a function or
   * never returns.
   */
  boolean isPlanted() {
    Boolean known = isPlanted;
    if (known == null) {
      known =
          place != null
              && !canBeReturnedTo()
              && (place.analyser().startsFunction(place.address())
                  || !place.analyser().mayReturnFrom(place.address()));
      isPlanted = known;
    }
    return known;
  }

  /** What the instructions say of the frame, the most certain first. */
  List<Claim> claims() {
    List<Claim> known = claims;
    if (known == null) {
      known = place == null ? List.of() : Claim.allAt(place);
      claims = known;
    }
    return known;
  }

  /** Whether some sample has shown that the frame pointer points to this code's own record. */
  boolean ownsRecord() {
    return ownsRecord;
  }

  /**
   * Only live code remembers it. The stacks of a stored recording must not depend on the order in
   * which the workers come to its samples.
   */
  void noteOwnRecord() {
    ownsRecord = isLive;
  }

  /** The distance from the stack pointer to the CFA, or 0 if the code does not fix it. */
  long frameSize() {
    Long known = frameSize;
    if (known == null) {
      ImageCode image = place == null ? null : place.image();
      known =
          place == null || image == null ? 0 : image.frameSize(place.address(), place.isReturn());
      frameSize = known;
    }
    return known;
  }

  /** Whether the return address is still, or again, in the link register and in no frame record. */
  boolean lacksFrameRecord(Architecture architecture) {
    Boolean known = lacksFrameRecord;
    if (known == null && place != null) {
      // Tables do not say when the frame pointer is set, and are late to say that it is restored.
      Row own = place.analyser().epilogueAt(place.address());
      own = own != null ? own : row;
      own = own != null || claims().isEmpty() ? own : claims().getFirst().row();
      known =
          (own != null && own.returnAddress().countsFrom(architecture.lr()))
              || place.analyser().isBeforeFrameRecord(place.address());
      lacksFrameRecord = known;
    }
    return known != null && known;
  }

  /** The row here, if the function was entered by the call before that return address. */
  @SuppressWarnings("ReferenceEquality") // each body of code has one analyser
  synchronized @Nullable Row rowIfCalledFrom(Site caller) {
    if (place == null
        || caller.place == null
        || caller.place.analyser() != place.analyser()
        || caller.call == null
        || caller.call.target() == 0) {
      return null;
    }
    long entry = caller.call.target();
    if (rowsByEntry == null) {
      rowsByEntry = new LongObjectHashMap<>();
    }
    if (!rowsByEntry.containsKey(entry)) {
      rowsByEntry.put(entry, place.analyser().rowWithin(entry, place.address(), place.isReturn()));
    }
    return rowsByEntry.get(entry);
  }
}
