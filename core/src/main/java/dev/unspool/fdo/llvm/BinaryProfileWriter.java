package dev.unspool.fdo.llvm;

import dev.unspool.base.Numbering;
import dev.unspool.base.Text;
import dev.unspool.fdo.source.CountSummary;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import dev.unspool.fdo.source.Instance.Inlinee;
import dev.unspool.fdo.source.Instance.Line;
import dev.unspool.fdo.source.Position;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToLongFunction;

/** LLVM's sample profile in the extensible binary format, whose flags say what text cannot. */
final class BinaryProfileWriter {
  enum Trait {
    FLOW_SENSITIVE,
    PROBES,
    CONTEXTS
  }

  private static final long MAGIC = 0x5350524f46343204L; // "SPROF42", then the format
  private static final int VERSION = 103;

  // The types of sections, each with its flags.
  private static final int SUMMARY = 1;
  private static final int HAS_CONTEXTS = 2;
  private static final int IS_FLOW_SENSITIVE = 4;
  private static final int NAMES = 2;
  private static final int HAS_UNIQUE_SUFFIXES = 4;
  private static final int OFFSETS = 4;
  private static final int IS_ORDERED = 1;
  private static final int METADATA = 5;
  private static final int HAS_CHECKSUMS = 1;
  private static final int HAS_ATTRIBUTES = 2;
  private static final int CONTEXTS = 6;
  private static final int BODIES = 0x20;

  private static final int SECTION_HEADER_SIZE = 4 * Long.BYTES;

  private record Part(int type, int flags, Numbers content) {}

  private final Set<Trait> traits;
  private final ToLongFunction<FunctionName> checksums;
  private final Numbering<String> names = new Numbering<>();
  private final Numbers contexts = new Numbers();
  private final Numbers offsets = new Numbers();
  private final Numbers bodies = new Numbers();
  private final Numbers metadata = new Numbers();

  /** {@code checksums} gives that of a function's flow graph, for a profile of probes. */
  BinaryProfileWriter(Set<Trait> traits, ToLongFunction<FunctionName> checksums) {
    this.traits = traits;
    this.checksums = checksums;
  }

  /** A context comes right before those that extend it, since the compiler loads them together. */
  byte[] write(List<InContext> profiles, Collection<Instance> withoutContexts) {
    boolean hasContexts = traits.contains(Trait.CONTEXTS);
    contexts.put(hasContexts ? profiles.size() : 0);
    offsets.put(profiles.size());
    for (int i = 0; i < profiles.size(); i++) {
      Instance function = profiles.get(i).instance();
      int key = i;
      if (hasContexts) {
        putContext(profiles.get(i));
      } else {
        key = numberOf(function.name);
      }
      offsets.put(key).put(bodies.size());
      putBody(key, function, bodies.put(function.head));
      if (traits.contains(Trait.PROBES)) {
        putMetadata(key, function);
      }
    }
    List<Part> parts = new ArrayList<>();
    parts.add(summary(new CountSummary(withoutContexts)));
    parts.add(nameTable());
    parts.add(new Part(CONTEXTS, 0, contexts));
    parts.add(new Part(OFFSETS, hasContexts ? IS_ORDERED : 0, offsets));
    parts.add(new Part(BODIES, 0, bodies));
    if (traits.contains(Trait.PROBES)) {
      parts.add(new Part(METADATA, HAS_CHECKSUMS | (hasContexts ? HAS_ATTRIBUTES : 0), metadata));
    }
    return join(parts);
  }

  private void putContext(InContext profile) {
    contexts.put(profile.callers().size() + 1);
    for (CallSite site : profile.callers()) {
      contexts.put(numberOf(site.function())).put(site.position());
    }
    contexts.put(numberOf(profile.instance().name)).put(new Position(0, 0));
  }

  private void putBody(int key, Instance instance, Numbers out) {
    out.put(key).put(instance.total).put(instance.lines.size());
    for (Map.Entry<Position, Line> entry : instance.lines.entrySet()) {
      Line line = entry.getValue();
      out.put(entry.getKey()).put(line.count).put(line.callees.size());
      for (Map.Entry<FunctionName, Long> callee : line.callees.entrySet()) {
        out.put(numberOf(callee.getKey())).put(callee.getValue());
      }
    }
    List<Inlinee> inlinees = instance.inlinees();
    out.put(inlinees.size());
    for (Inlinee inlinee : inlinees) {
      putBody(numberOf(inlinee.instance().name), inlinee.instance(), out.put(inlinee.position()));
    }
  }

  private void putMetadata(int key, Instance instance) {
    metadata.put(key).put(checksums.applyAsLong(instance.name));
    if (traits.contains(Trait.CONTEXTS)) {
      metadata.put(0); // no attributes: the compiler decides what to inline
      return;
    }
    List<Inlinee> inlinees = instance.inlinees();
    metadata.put(inlinees.size());
    for (Inlinee inlinee : inlinees) {
      metadata.put(inlinee.position());
      putMetadata(numberOf(inlinee.instance().name), inlinee.instance());
    }
  }

  private int numberOf(FunctionName name) {
    return names.of(name.symbol());
  }

  private Part summary(CountSummary summary) {
    List<CountSummary.Cutoff> cutoffs = summary.cutoffs();
    Numbers out = new Numbers().put(summary.total).put(summary.highest()).put(summary.highestHead);
    out.put(summary.size()).put(summary.functions).put(cutoffs.size());
    for (CountSummary.Cutoff cutoff : cutoffs) {
      out.put(cutoff.perMillion()).put(cutoff.least()).put(cutoff.number());
    }
    int flags = traits.contains(Trait.CONTEXTS) ? HAS_CONTEXTS : 0;
    return new Part(
        SUMMARY, flags | (traits.contains(Trait.FLOW_SENSITIVE) ? IS_FLOW_SENSITIVE : 0), out);
  }

  /** Without the flag, the compiler would look up a static function without its suffix. */
  private Part nameTable() {
    Numbers out = new Numbers().put(names.all().size());
    int flags = 0;
    for (String name : names.all()) {
      out.writeBytes(Text.encode(name));
      out.write(0);
      flags |= name.contains(".__uniq.") ? HAS_UNIQUE_SUFFIXES : 0;
    }
    return new Part(NAMES, flags, out);
  }

  private static byte[] join(List<Part> parts) {
    Numbers out = new Numbers().put(MAGIC).put(VERSION).putFixed(parts.size());
    long offset = out.size() + (long) parts.size() * SECTION_HEADER_SIZE;
    for (Part part : parts) {
      out.putFixed(part.type).putFixed((long) part.flags << Integer.SIZE);
      out.putFixed(offset).putFixed(part.content.size());
      offset += part.content.size();
    }
    for (Part part : parts) {
      out.writeBytes(part.content.toByteArray());
    }
    return out.toByteArray();
  }

  /** In ULEB128, or little-endian where their size is fixed. */
  private static final class Numbers extends ByteArrayOutputStream {
    Numbers put(long value) {
      long rest = value;
      for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
        write((int) rest | 0x80);
      }
      write((int) rest);
      return this;
    }

    Numbers put(Position position) {
      return put(Integer.toUnsignedLong(position.offset()))
          .put(Integer.toUnsignedLong(position.discriminator()));
    }

    Numbers putFixed(long value) {
      for (int shift = 0; shift < Long.SIZE; shift += Byte.SIZE) {
        write((int) (value >>> shift));
      }
      return this;
    }
  }
}
