package dev.unspool.runtime.hotspot;

import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.isa.Code;
import dev.unspool.isa.Decoder;
import dev.unspool.runtime.LiveProcess;
import dev.unspool.runtime.RuntimeKind;
import dev.unspool.stack.LanguageFrames;
import java.util.function.LongFunction;
import org.jspecify.annotations.Nullable;

/** What is known of each sampled instruction and return address in a JVM's code. */
final class CodeSites {
  private static final int MAX_SITES = 1 << 19;

  /**
   * An address in a blob.
   *
   * @param frame its language frame, unless that could not be read
   * @param isDescribed false if methods that were inlined here may be missing from the frame
   * @param canBeReturnedTo whether a call ends here
   */
  record CodeSite(
      CodeBlob blob,
      int frame,
      @Nullable CallerRule caller,
      boolean isSafepoint,
      boolean isDescribed,
      boolean canBeReturnedTo) {}

  private final LiveProcess process;
  private final CodeCache cache;
  private final JavaMethods methods;
  private final long callStubReturn;
  private final LongObjectHashMap<CodeSite> sites = new LongObjectHashMap<>();

  CodeSites(LiveProcess process, VmStructs structs, CodeCache cache, JavaMethods methods) {
    this.process = process;
    this.cache = cache;
    this.methods = methods;
    callStubReturn =
        process.memory().word(structs.address("StubRoutines::_call_stub_return_address"));
  }

  /** Null if the code that lay there at that time cannot be had. */
  @Nullable CodeSite at(long pc, long time) {
    CodeSite site = sites.get(pc);
    if (site == null || !cache.isCurrent(site.blob(), time)) {
      CodeBlob blob = cache.blobAt(pc, time);
      if (blob == null) {
        return null;
      } else if (sites.size() == MAX_SITES) {
        sites.clear();
      }
      site = examine(blob, pc, time);
      if (site.frame() != LanguageFrames.NONE) { // or a later sample may have more luck
        sites.put(pc, site);
      }
    }
    return site.blob().validity.admits(time) ? site : null;
  }

  private CodeSite examine(CodeBlob blob, long pc, long time) {
    boolean isSafepoint = blob.isSafepoint(pc);
    boolean isDescribed = isSafepoint || blob.describesAllCode();
    CallerRule caller = null;
    int frame = LanguageFrames.NONE;
    // The interpreter pushes return addresses without making calls.
    boolean canBeReturnedTo = isSafepoint || blob.kind == CodeBlob.Kind.INTERPRETER;
    try {
      caller = HotSpot.CAN_WALK ? CallerRule.at(blob, pc) : null;
      canBeReturnedTo |= followsCall(blob.code, pc);
      frame = frameAt(blob, pc, isDescribed, time);
    } catch (Malformed _) {
      // The JVM has ended, or has unloaded a class.
    }
    return new CodeSite(blob, frame, caller, isSafepoint, isDescribed, canBeReturnedTo);
  }

  /** The decoder does not take a direct call for one unless it has the callee's code. */
  private static boolean followsCall(Code code, long pc) {
    Decoder decoder = RuntimeKind.WALKED.decoder(code);
    int direct = 5;
    return decoder.callBefore(pc) != null
        || (code.holds(pc - direct, direct) && code.u8(pc - direct) == 0xe8);
  }

  private int frameAt(CodeBlob blob, long pc, boolean isDescribed, long time) {
    Scopes scopes = blob.scopes;
    if (scopes == null) {
      String name = pc == callStubReturn ? "call_stub" : blob.name;
      LanguageFrames frames = process.frames();
      int routine = frames.numberOf(new LanguageFrames.Routine(name, "", 0));
      return frames.numberOf(routine, 0, LanguageFrames.NONE);
    }
    LongFunction<JavaMethod> inlined =
        address -> {
          JavaMethod method = methods.at(address, time);
          if (method == null) {
            throw new Malformed("a method is gone");
          }
          return method;
        };
    int offset = (int) (pc - blob.extent.start());
    return isDescribed ? scopes.frameAt(offset, inlined) : scopes.frameAround(offset, inlined);
  }
}
