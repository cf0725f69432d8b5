package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.ObjectArrayList;
import dev.unspool.base.Extent;
import dev.unspool.base.Numbering;
import dev.unspool.base.PairIndex;
import dev.unspool.elf.Binary;
import dev.unspool.stack.Definition;
import dev.unspool.stack.End;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
import dev.unspool.symbol.demangle.Demangler;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntBinaryOperator;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Numbers the functions of a profile, inlined ones too, and names them. Every view and export takes
 * its functions from here. {@link FunctionCopy} says what makes two the same, and {@link Namesakes}
 * tells apart those that would read alike.
 *
 * <p>Frames may be added to the table at any time. A function keeps its number, but its name gets
 * longer when a namesake turns up.
 */
public final class Functions {
  private static final String CUT = "[cut]";

  /** Template instances are spelled out up to this length, and numbered beyond it. */
  private static final int MAX_BRIEF_LENGTH = 60;

  private final Names names;
  private final Function<Binary, String> scopeOf;
  private final Map<Binary, String> scopes = new HashMap<>();
  private final Numbering<Object> texts = new Numbering<>();
  private final PairIndex spellings = new PairIndex();
  private final PairIndex copies = new PairIndex();
  private final PairIndex starts = new PairIndex();

  /** For each of the {@link #starts}, the first frame in the function there. */
  private final IntArrayList frameOfStart = new IntArrayList();

  private final IntArrayList functionOfCopy = new IntArrayList();
  private final Map<String, Namesakes> byPlainName = new HashMap<>();
  private final List<FunctionCopy> functions = new ArrayList<>();
  private final Map<End, Integer> cuts = new EnumMap<>(End.class);
  private int[] @Nullable [] ofFrame = new int[0][];
  private int numberedFrames;
  private String[] briefNames = new String[0];

  /** Only binaries for which {@code scopeOf} gives the same text can share a function. */
  Functions(Names names, Function<Binary, String> scopeOf) {
    this.names = names;
    this.scopeOf = scopeOf;
  }

  /** For a format that gives each function a build id, and so must keep builds apart. */
  public static Functions ofEachBuild(Names names) {
    return new Functions(names, binary -> binary.shortName() + " " + FunctionCopy.buildOf(binary));
  }

  /** The physical function, then those that are inlined into it. */
  public int[] of(int frame) {
    // In the order of the frames, so that the result does not depend on which view asks.
    for (; numberedFrames < names.frames().size(); numberedFrames++) {
      if (numberedFrames == ofFrame.length) {
        ofFrame = Arrays.copyOf(ofFrame, numberedFrames + names.frames().size());
      }
      int like = firstAlike(numberedFrames);
      ofFrame[numberedFrames] = like < numberedFrames ? ofFrame[like] : number(numberedFrames);
    }
    return Objects.requireNonNull(ofFrame[frame]);
  }

  /**
   * For a view that has numbers of its own in the place of those of {@link #of}. {@code numberOf}
   * takes a frame and a depth in it, and is asked once for each.
   */
  public IntFunction<int[]> renumbered(IntBinaryOperator numberOf) {
    ObjectArrayList<int @Nullable []> known = new ObjectArrayList<>();
    return frame -> {
      if (frame >= known.size()) {
        known.resize(frame + 1);
      }
      int[] numbers = known.get(frame);
      if (numbers == null) {
        numbers = new int[of(frame).length];
        for (int depth = 0; depth < numbers.length; depth++) {
          numbers[depth] = numberOf.applyAsInt(frame, depth);
        }
        known.set(frame, numbers);
      }
      return numbers;
    };
  }

  public int physical(int frame) {
    return of(frame)[0];
  }

  /**
   * Whether the functions that are inlined at a frame count as if they had been called. A runtime
   * inlines a method in one tier and calls it in another, so its cost would otherwise move with the
   * moment of compiling.
   */
  public boolean countsInlinedAsCalled(int frame) {
    return names.frames().binary(frame).kind() == Binary.Kind.LANGUAGE;
  }

  /** Whether even a view without stacks needs the inlined functions, for their selves. */
  public static boolean countsAnyInlinedAsCalled(FrameTable frames) {
    for (Binary binary : frames.binaries().all()) {
      if (binary.kind() == Binary.Kind.LANGUAGE) {
        return true;
      }
    }
    return false;
  }

  /** Those of {@link #of} that count as called. */
  public int[] called(int frame) {
    int[] levels = of(frame);
    return levels.length == 1 || countsInlinedAsCalled(frame) ? levels : new int[] {levels[0]};
  }

  /** The function whose self a sample at this frame is. */
  public int owner(int frame) {
    int[] levels = of(frame);
    return levels[countsInlinedAsCalled(frame) ? levels.length - 1 : 0];
  }

  /** The root under which the stacks with this end are gathered. It stands for no code. */
  public int cut(End end) {
    if (cuts.putIfAbsent(end, functions.size()) == null) {
      SourceFrame root = SourceFrame.UNKNOWN.called("[cut: " + end.label() + "]");
      var _ = add(new FunctionCopy(names, FunctionCopy.NO_FRAME, 0, root, CUT));
    }
    return Objects.requireNonNull(cuts.get(end));
  }

  /** The number of functions in all frames, and of the roots that were asked for. */
  public int size() {
    if (names.frames().size() > 0) {
      var _ = of(0);
    }
    return functions.size();
  }

  /** No other function of its binary has it, and no overload in any. */
  public String name(int function) {
    return named(function).name;
  }

  /** What perf calls it, and its namesakes too. */
  public String plainName(int function) {
    return functions.get(function).plainName;
  }

  /** As its binary spells it. */
  public String symbol(int function) {
    return functions.get(function).symbol();
  }

  /** With its parameters, where its symbol tells them. */
  public String signature(int function) {
    return functions.get(function).signature();
  }

  /** The end of its name that tells it from others with its signature; mostly empty. */
  public String place(int function) {
    return named(function).place;
  }

  /** As in {@code " (parse.c)"} for a static function, whether its name needs that or not. */
  public String fileSuffix(int function) {
    return functions.get(function).inFile();
  }

  /** For narrow places: without template arguments, as far as functions stay apart. */
  public String briefName(int function) {
    if (briefNames.length < size()) {
      abbreviate();
    }
    return briefNames[function];
  }

  /** Whether a user who lists these names means it. */
  public boolean isAmong(int function, Set<String> wanted) {
    return wanted.contains(name(function))
        || wanted.contains(signature(function))
        || Demangler.isAmong(plainName(function), wanted);
  }

  /** False for code that goes by its binary, as {@code [libz.so.1+0x3a40]} does. */
  public boolean hasSymbol(int function) {
    return functions.get(function).isNamed();
  }

  /** False for the rest of a binary's unnamed code, of which not even a start is known. */
  public boolean isKnown(int function) {
    return hasSymbol(function) || start(function) != 0;
  }

  /** Where a function without a symbol starts. 0 if that is unknown. */
  public long start(int function) {
    return functions.get(function).level.functionStart();
  }

  /** The build id of its binary; empty if that has none. */
  public String build(int function) {
    return FunctionCopy.buildOf(binary(function));
  }

  public Binary binary(int function) {
    return functions.get(function).binary;
  }

  /** The short name of its binary. */
  public String binaryName(int function) {
    FunctionCopy copy = functions.get(function);
    return copy.frame == FunctionCopy.NO_FRAME ? CUT : copy.binary.shortName();
  }

  /** For its file and the line of its declaration. This reads debug information. */
  public SourceFrame source(int function) {
    FunctionCopy copy = functions.get(function);
    return source(copy.frame, copy.depth);
  }

  /** Of one of the functions that {@link #of} gives. */
  public SourceFrame source(int frame, int depth) {
    List<SourceFrame> levels = names.source(frame);
    return depth < levels.size() ? levels.get(levels.size() - 1 - depth) : SourceFrame.UNKNOWN;
  }

  private FunctionCopy named(int function) {
    Objects.requireNonNull(byPlainName.get(plainName(function))).tellApart();
    return functions.get(function);
  }

  /**
   * An earlier frame that is sure to have the same functions, or else this one. Without debug
   * information, all frames of a symbol or of a stripped function have.
   */
  private int firstAlike(int frame) {
    Location at = names.of(frame);
    if (!at.chain().isEmpty() || names.frames().isNamed(frame)) {
      return frame;
    }
    Symbol symbol = at.symbol();
    Extent code = symbol == null ? names.extent(at.binary(), at.address()) : null;
    int start =
        starts.intern(
            at.binary().number(),
            symbol != null ? symbol.start() : code != null ? code.start() : 0);
    if (start == frameOfStart.size()) {
      frameOfStart.add(frame);
    }
    // Generated code can reuse an address.
    Symbol first = names.of(frameOfStart.get(start)).symbol();
    boolean isSame =
        first == null ? symbol == null : symbol != null && first.name().equals(symbol.name());
    return isSame ? frameOfStart.get(start) : frame;
  }

  private int[] number(int frame) {
    Binary binary = names.frames().binary(frame);
    List<SourceFrame> levels = names.spelledFunctions(frame);
    int[] numbers = new int[levels.size()];
    for (int depth = 0; depth < numbers.length; depth++) {
      SourceFrame level = levels.get(numbers.length - 1 - depth);
      int copy = copyOf(binary, level);
      if (copy == functionOfCopy.size()) {
        functionOfCopy.add(
            add(
                new FunctionCopy(
                    names, frame, depth, level, scopes.computeIfAbsent(binary, scopeOf))));
      }
      numbers[depth] = functionOfCopy.get(copy);
    }
    return numbers;
  }

  /** Equal for levels that are the same copy beyond doubt, which spares comparing them. */
  private int copyOf(Binary binary, SourceFrame level) {
    Definition definition = level.definition();
    long name = texts.of(Objects.requireNonNullElse(level.function(), Location.UNKNOWN));
    int spelling =
        spellings.intern(
            binary.number(),
            name << 32 | (definition == null ? 0 : texts.of(definition.fileKey()) + 1));
    return copies.intern(
        spelling, level.functionStart() != 0 ? level.functionStart() : ~level.functionLine());
  }

  private int add(FunctionCopy copy) {
    Namesakes namesakes = byPlainName.computeIfAbsent(copy.plainName, _ -> new Namesakes());
    FunctionCopy best = namesakes.add(copy, functions.size());
    if (best.function == functions.size()) {
      functions.add(best);
    }
    functions.set(best.function, best);
    return best.function;
  }

  private void abbreviate() {
    Map<String, List<Integer>> groups = new HashMap<>();
    for (FunctionCopy copy : functions) {
      groups.computeIfAbsent(copy.shortName(), _ -> new ArrayList<>()).add(copy.function);
    }
    briefNames = new String[functions.size()];
    groups.forEach(this::abbreviate);
  }

  private void abbreviate(String shortName, List<Integer> group) {
    Map<String, Integer> ranks = new TreeMap<>();
    group.forEach(function -> ranks.put(name(function), 0));
    int rank = 0;
    for (Map.Entry<String, Integer> name : ranks.entrySet()) {
      name.setValue(++rank);
    }
    for (int function : group) {
      String name = name(function);
      briefNames[function] =
          rank == 1
              ? shortName
              : name.length() <= Math.max(MAX_BRIEF_LENGTH, shortName.length())
                  ? name
                  : shortName + " #" + ranks.get(name);
    }
  }
}
