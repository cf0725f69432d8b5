package dev.unspool.view.flame;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Json;
import dev.unspool.base.PairIndex;
import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.stack.Origin;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the sites of a graph. A site is all that the page knows of a frame: a function, whether
 * it is inlined there, how the frame was found, and on request the line.
 */
final class FlameSites {
  enum Kind {
    USER,
    KERNEL,
    JIT,
    /** The root, and the reasons for which stacks are cut. */
    NO_CODE
  }

  /** What the page says of a function. */
  record Caption(String name, String binary, Kind kind) {
    /** {@code binary} is null if it is not known. */
    static Caption of(String name, @Nullable Binary binary) {
      return binary == null
          ? new Caption(name, Location.UNKNOWN, Kind.USER)
          : new Caption(name, binary.shortName(), kindOf(binary));
    }
  }

  static final int ROOT = 0;

  private static final int INLINED = 1;
  private static final int INFERRED = 2;
  private static final int MARK_BITS = 2;

  /** In the place of an origin, for a site that has no frame of its own. */
  private static final int NO_FRAME = -1;

  private final @Nullable SourceLines lines;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<Caption> functions = new ArrayList<>();
  private final PairIndex sites = new PairIndex();

  FlameSites(@Nullable SourceLines lines) {
    this.lines = lines;
    var _ = heading("all");
  }

  /** For each frame the physical function, then those that are inlined into it. */
  IntFunction<int[]> ofFrames(Names names, IntFunction<Caption> captions) {
    IntIntHashMap numberOf = new IntIntHashMap();
    return names
        .functions()
        .renumbered(
            (frame, depth) -> {
              int function = names.functions().of(frame)[depth];
              if (!numberOf.containsKey(function)) {
                numberOf.put(function, number(captions.apply(function)));
              }
              return site(numberOf.get(function), names, frame, depth);
            });
  }

  private int site(int function, Names names, int frame, int depth) {
    Origin origin = names.frames().origin(frame);
    boolean isInlined = depth > 0 && !names.functions().countsInlinedAsCalled(frame);
    int marks = (origin.isInferred() ? INFERRED : 0) | (isInlined ? INLINED : 0);
    int line =
        lines == null ? SourceLines.NONE : lines.number(names.functions().source(frame, depth));
    return intern(function << MARK_BITS | marks, isInlined ? NO_FRAME : origin.ordinal(), line);
  }

  private int intern(int markedFunction, int origin, int line) {
    return sites.intern(markedFunction, (long) origin << 32 | Integer.toUnsignedLong(line));
  }

  Caption function(int site) {
    return functions.get(sites.first(site) >>> MARK_BITS);
  }

  boolean isInlined(int site) {
    return (sites.first(site) & INLINED) != 0;
  }

  boolean isInferred(int site) {
    return (sites.first(site) & INFERRED) != 0;
  }

  /** Equal for the sites that are drawn as one box when they have one caller. */
  int look(int site) {
    return sites.first(site) & ~INFERRED;
  }

  void write(Json json) {
    Map<String, Integer> binaries = new HashMap<>();
    int[] binaryOf = new int[functions.size()];
    json.array("binaries");
    for (int i = 0; i < binaryOf.length; i++) {
      Caption function = functions.get(i);
      if (binaries.putIfAbsent(function.binary(), binaries.size()) == null) {
        json.object().member("name", Text.printable(function.binary()));
        json.member("kind", function.kind().name().toLowerCase(Locale.ROOT)).end();
      }
      binaryOf[i] = binaries.getOrDefault(function.binary(), 0);
    }
    json.end().object("functions").name("binary").values(binaryOf).array("name");
    for (Caption function : functions) {
      json.value(Text.printable(function.name()));
    }
    json.end().end().array("origins");
    for (Origin origin : Origin.values()) {
      json.value(origin.label());
    }
    json.end().object("sites");
    PackedColumn.write("markedFunction", sites.size(), sites::first, json);
    PackedColumn.write("origin", sites.size(), site -> sites.second(site) >> 32, json);
    PackedColumn.write("line", sites.size(), site -> (int) sites.second(site), json);
    json.end();
    if (lines != null) {
      lines.write(json.name("source"));
    }
  }

  /** A site that stands for no code. */
  int heading(String name) {
    int function = number(new Caption(name, "[no code]", Kind.NO_CODE));
    return intern(function << MARK_BITS, NO_FRAME, SourceLines.NONE);
  }

  private int number(Caption caption) {
    int number =
        numbers.computeIfAbsent(caption.binary() + "\0" + caption.name(), _ -> functions.size());
    if (number == functions.size()) {
      functions.add(caption);
    }
    return number;
  }

  private static Kind kindOf(Binary binary) {
    return switch (binary.kind()) {
      case KERNEL, MODULE -> Kind.KERNEL;
      case JIT, JIT_LOAD, LANGUAGE -> Kind.JIT;
      case FILE, VDSO, MEMORY -> Kind.USER;
    };
  }
}
