package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.base.PairIndex;
import dev.unspool.base.Text;
import dev.unspool.dwarf.info.SourceFrame;
import dev.unspool.elf.Binary;
import dev.unspool.exchange.Functions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.unwind.End;
import dev.unspool.view.diff.Comparison;
import dev.unspool.view.diff.LastingName;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the functions of a graph, and its sites. A site is all that the page knows of a frame: a
 * function, whether it is inlined or inferred there, and on request the line.
 */
final class Sites {
  enum Kind {
    USER,
    KERNEL,
    JIT,
    /** The root, and the reasons for which stacks are cut. */
    NO_CODE
  }

  record Function(String name, String binary, Kind kind) {}

  static final int ROOT = 0;

  private static final int INLINED = 1;
  private static final int INFERRED = 2;
  private static final int MARK_BITS = 2;

  private final List<Comparison> comparisons;
  private final @Nullable SourceLines lines;
  private final Map<Binary, String> binaryNames = new HashMap<>();
  private final Map<String, Map<String, Integer>> numbersByBinary = new HashMap<>();
  private final List<Function> functions = new ArrayList<>();
  private final PairIndex sites = new PairIndex();

  /** With comparisons, a function is known by its {@link LastingName} and not by its binary. */
  Sites(List<Comparison> comparisons, @Nullable SourceLines lines) {
    this.comparisons = comparisons;
    this.lines = lines;
    var _ = heading("all");
  }

  /** For each frame the physical function, then those that are inlined into it. */
  IntFunction<int[]> ofFrames(Names names) {
    int[][] known = new int[names.frames().size()][];
    return frame -> {
      if (known[frame] == null) {
        known[frame] = of(frame, names);
      }
      return known[frame];
    };
  }

  private int[] of(int frame, Names names) {
    Location at = names.of(frame);
    String binary = binaryNames.computeIfAbsent(at.binary(), Binary::shortName);
    Kind kind = kindOf(at.binary());
    int marks = names.frames().origin(frame).isInferred() ? INFERRED : 0;
    List<SourceFrame> source = lines == null ? List.of() : names.spelledLevels(frame).reversed();
    int[] levels = new int[at.inlined().size() + 1];
    for (int level = 0; level < levels.length; level++) {
      String name =
          level == 0 ? Functions.physicalName(at) : at.inlined().get(levels.length - 1 - level);
      int function = function(name, binary, kind);
      levels[level] =
          sites.intern(
              function << MARK_BITS | marks | (level == 0 ? 0 : INLINED),
              lines != null && level < source.size()
                  ? lines.number(source.get(level))
                  : SourceLines.NONE);
    }
    return levels;
  }

  /** Where the stacks with this end are gathered. */
  int of(End cut) {
    return heading("[cut: " + cut.label() + "]");
  }

  Function function(int site) {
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
      Function function = functions.get(i);
      if (binaries.putIfAbsent(function.binary(), binaries.size()) == null) {
        json.object().member("name", Text.printable(function.binary()));
        json.member("kind", function.kind().name().toLowerCase(Locale.ROOT)).end();
      }
      binaryOf[i] = binaries.getOrDefault(function.binary(), 0);
    }
    json.end().object("functions").name("binary").values(binaryOf).array("name");
    for (Function function : functions) {
      json.value(Text.printable(function.name()));
    }
    json.end().end().object("sites").array("markedFunction");
    for (int site = 0; site < sites.size(); site++) {
      json.value(sites.first(site));
    }
    json.end().array("line");
    for (int site = 0; lines != null && site < sites.size(); site++) {
      json.value(sites.second(site));
    }
    json.end().end();
    if (lines != null) {
      lines.write(json.name("source"));
    }
  }

  private int heading(String name) {
    return sites.intern(function(name, "[no code]", Kind.NO_CODE) << MARK_BITS, SourceLines.NONE);
  }

  private int function(String name, String binary, Kind kind) {
    boolean spansBuilds = !comparisons.isEmpty() && kind != Kind.NO_CODE;
    String scope = spansBuilds ? "" : binary;
    Map<String, Integer> numbers = numbersByBinary.computeIfAbsent(scope, _ -> new HashMap<>());
    Integer number = numbers.get(name);
    if (number == null) {
      String lasting = spansBuilds ? LastingName.of(name) : name;
      number = numbers.computeIfAbsent(lasting, _ -> functions.size());
      numbers.put(name, number);
      if (number == functions.size()) {
        Binary compared = spansBuilds ? comparedBinary(lasting) : null;
        functions.add(
            compared == null
                ? new Function(lasting, binary, kind)
                : new Function(lasting, compared.shortName(), kindOf(compared)));
      }
    }
    return number;
  }

  /** The one that the table of the change names. */
  private @Nullable Binary comparedBinary(String function) {
    for (Comparison comparison : comparisons) {
      Binary binary = comparison.binaryOf(function);
      if (binary != null) {
        return binary;
      }
    }
    return null;
  }

  private static Kind kindOf(Binary binary) {
    return switch (binary.kind()) {
      case KERNEL, MODULE -> Kind.KERNEL;
      case JIT, JIT_LOAD -> Kind.JIT;
      case FILE, VDSO, MEMORY -> Kind.USER;
    };
  }
}
