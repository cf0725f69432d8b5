package dev.unspool.runtime.hotspot;

import dev.unspool.base.Extent;
import dev.unspool.base.Malformed;
import dev.unspool.elf.Binary;
import dev.unspool.process.Mapping;
import dev.unspool.runtime.LanguageRuntime;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.LoadedFile;
import dev.unspool.runtime.MixedWalk;
import dev.unspool.runtime.RuntimeKind;
import dev.unspool.stack.End;
import dev.unspool.stack.Language;
import dev.unspool.stack.LanguageFrames;
import dev.unspool.unwind.UnwindCursor;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One live JVM. Its tables can be read a moment after its library is mapped, and its code later.
 */
public final class HotSpot implements LanguageRuntime {
  /** Elsewhere code gets its names, but the layout of its frames is unknown. */
  static final boolean CAN_WALK = RuntimeKind.WALKED.isNamed(System.getProperty("os.arch"));

  private static final int OLDEST_RELEASE = 17;
  private static final int NEWEST_RELEASE = 25;
  private static final long FIRST_PAUSE_NANOS = 1_000_000;

  /** The pause between tries grows, and counts once it is longer than a JVM takes to start. */
  private static final long PATIENCE_NANOS = 50_000_000;

  /** What names its compiled code. */
  private enum Naming {
    /** Its own tables. */
    SCOPES,
    /** A perf map or a jitdump that the user has it write, so that addresses are kept. */
    ADDRESSES
  }

  private record Parts(CodeCache cache, JavaMethods methods, CodeSites sites) {}

  private final LiveProcess process;
  private final LoadedFile library;
  private Naming naming;
  private @Nullable Map<String, Extent> exports;
  private @Nullable VmStructs structs;
  private @Nullable DebugFlag flag;
  private volatile @Nullable Parts parts;
  private @Nullable JavaWalker walker;
  private long nextTry;
  private long pause = FIRST_PAUSE_NANOS;

  private HotSpot(LiveProcess process, LoadedFile library, Naming naming) {
    this.process = process;
    this.library = library;
    this.naming = naming;
  }

  public static LanguageRuntime of(LiveProcess process, LoadedFile library, boolean namesCode) {
    HotSpot jvm = new HotSpot(process, library, namesCode ? Naming.SCOPES : Naming.ADDRESSES);
    var _ = jvm.parts(0);
    return jvm;
  }

  @Override
  public synchronized void keepAddresses() {
    naming = Naming.ADDRESSES;
    walker = null;
  }

  /** Null while the JVM starts, and for ever if its layout is unknown or we may not read it. */
  private @Nullable Parts parts(long time) {
    Parts known = parts;
    return known != null ? known : load(time);
  }

  /** Only a sample that is newer than the last try is a reason for another. */
  private synchronized @Nullable Parts load(long time) {
    if (parts == null && time >= nextTry) {
      nextTry = process.clock().getAsLong();
      try {
        parts = read();
      } catch (Malformed _) {
        nextTry += pause > PATIENCE_NANOS ? pause : 0;
        pause += pause / 4;
      }
    }
    return parts;
  }

  private Parts read() {
    exports = exports != null ? exports : library.exports(List.of(VmStructs.PREFIX));
    VmStructs tables = structs != null ? structs : VmStructs.read(process.memory(), exports);
    int release = process.memory().s32(tables.address("Abstract_VM_Version::_vm_major_version"));
    if (release < OLDEST_RELEASE || release > NEWEST_RELEASE) {
      throw new Malformed("its release is " + release);
    }
    JavaMethods methods = new JavaMethods(process, tables, release);
    if (structs == null && naming == Naming.SCOPES) {
      flag = DebugFlag.turnOn(process, library, tables);
    }
    structs = tables;
    CodeCache cache = new CodeCache(process, tables, release);
    return new Parts(cache, methods, new CodeSites(process, tables, cache, methods));
  }

  @Override
  public boolean owns(MixedWalk walk, Mapping mapping, long pc, long sp, boolean isReturn) {
    if (mapping.binary().kind() != Binary.Kind.JIT) {
      return false;
    }
    Parts known = parts(walk.time());
    return (known != null && CAN_WALK) ? known.cache().contains(pc) : naming == Naming.SCOPES;
  }

  @Override
  public synchronized @Nullable End walk(MixedWalk walk) {
    Parts known = parts;
    if (known == null || !CAN_WALK) {
      UnwindCursor cursor = walk.cursor();
      long address = frameFor(cursor.pc(), walk.time());
      walk.add(address, cursor.isReturn(), cursor.sp(), cursor.origin());
      return End.UNKNOWN_RUNTIME;
    } else if (walker == null) {
      walker =
          new JavaWalker(known.cache(), known.methods(), known.sites(), naming == Naming.SCOPES);
    }
    return walker.walk(walk);
  }

  @Override
  public End complete(MixedWalk walk, End end) {
    var _ = parts(walk.time()); // the flag should be on before the first method is compiled
    return end;
  }

  @Override
  public synchronized long frameFor(long address, long time) {
    Parts known = naming == Naming.SCOPES ? parts(time) : null;
    boolean isCode = known != null && known.cache().contains(address);
    CodeSites.CodeSite site = (known != null && isCode) ? known.sites().at(address, time) : null;
    return site == null || site.frame() == LanguageFrames.NONE
        ? address
        : Language.JAVA.addressOf(site.frame());
  }

  @Override
  public synchronized void close() {
    nextTry = Long.MAX_VALUE;
    if (flag != null) {
      flag.close();
      flag = null;
    }
  }
}
