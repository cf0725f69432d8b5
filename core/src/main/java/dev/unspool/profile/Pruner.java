package dev.unspool.profile;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Pruning.Recursion;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Applies a {@link Pruning} to one profile. */
final class Pruner {
  private static final String NOTHING_LEFT = "[hidden]";
  private static final int UNNAMED = -1;
  private static final int FOCUSED = 1;
  private static final int IGNORED = 2;
  private static final int HIDDEN = 4;
  private static final int LAST = 8;

  /**
   * One function of a frame.
   *
   * @param index 0 for the innermost inlined one
   * @param function equal for levels of one function
   */
  private record Level(int frame, int index, int function, int marks) {}

  private final Pruning pruning;
  private final Profile profile;
  private final Names names;
  private final FrameTable frames;
  private final StackTree pruned;
  private final Level[][] levelsOfFrame;
  private final Map<String, Integer> marksOfText = new HashMap<>();
  private final IntArrayList path = new IntArrayList();
  private final List<Level> kept = new ArrayList<>();

  /** Where in {@link #kept} each function last stood. */
  private final IntArrayList places = new IntArrayList();

  Pruner(Pruning pruning, Profile profile, Names names) {
    this.pruning = pruning;
    this.profile = profile;
    this.names = names;
    frames = profile.frames();
    pruned = pruning.rewritesStacks() ? new StackTree() : profile.stacks();
    levelsOfFrame = new Level[frames.size()][];
  }

  Profile run() {
    return profile.rewritten(this::prune, pruned);
  }

  private Profile.@Nullable Row prune(int row) {
    int leaf = profile.leaf(row);
    int stack = profile.stack(row);
    if (!isChosen(frames.binary(leaf))) {
      return null;
    }
    path.clear();
    for (int at = stack; at != StackTree.EMPTY; at = profile.stacks().caller(at)) {
      path.add(profile.stacks().frame(at));
    }
    if (path.isEmpty()) {
      path.add(leaf);
    }
    // A chain need not reach the sampled function, as with --user-callchains.
    int marks = pruning.looksAtLevels() ? keepLevels() | marksOf(leaf) : 0;
    if ((marks & IGNORED) != 0 || (pruning.focus() != null && (marks & FOCUSED) == 0)) {
      return null;
    } else if (!pruning.rewritesStacks()) {
      return new Profile.Row(profile.labels(row), leaf, stack);
    }
    int top = stackOfKept();
    boolean keepsLeaf = leaf != path.get(0) && (marksOf(leaf) & HIDDEN) == 0 && (marks & LAST) == 0;
    return new Profile.Row(
        profile.labels(row),
        keepsLeaf ? leaf : pruned.frame(top),
        stack == StackTree.EMPTY ? stack : top);
  }

  private boolean isChosen(Binary binary) {
    return pruning.binaries().isEmpty() || binary.isAmong(pruning.binaries());
  }

  /** Walks the path from its root. Gives the marks of all levels, kept or not. */
  private int keepLevels() {
    kept.clear();
    int marks = 0;
    for (int i = path.size() - 1; i >= 0; i--) {
      for (Level level : levelsOf(path.get(i))) {
        if ((level.marks() & HIDDEN) == 0 && (marks & LAST) == 0) {
          keep(level);
        }
        marks |= level.marks();
      }
    }
    return marks;
  }

  /** The innermost call of a recursion stands for all, so that the sampled line stays. */
  private void keep(Level level) {
    if (level.function() != UNNAMED && pruning.recursion() != Recursion.KEPT) {
      int place =
          pruning.recursion() == Recursion.ALL ? places.get(level.function()) : kept.size() - 1;
      if (place >= 0 && place < kept.size() && kept.get(place).function() == level.function()) {
        kept.subList(place, kept.size()).clear();
      }
      places.set(level.function(), kept.size());
    }
    kept.add(level);
  }

  private int stackOfKept() {
    if (kept.isEmpty()) {
      Naming naming = new Naming(null, List.of(new SourceFrame(NOTHING_LEFT, null, 0, 0, 0)));
      return pruned.push(
          StackTree.EMPTY, frames.named(frames.unknownBinary(), 0, Origin.SAMPLED, naming));
    }
    int stack = StackTree.EMPTY;
    for (int start = 0, end = 1; start < kept.size(); start = end++) {
      while (end < kept.size() && isInlinedInto(kept.get(end), kept.get(end - 1))) {
        end++;
      }
      stack = pruned.push(stack, frameOf(start, end));
    }
    return stack;
  }

  private static boolean isInlinedInto(Level inner, Level outer) {
    return inner.frame() == outer.frame() && inner.index() < outer.index();
  }

  /** The frame of these kept levels, which is a new one if some of its own are gone. */
  private int frameOf(int start, int end) {
    int frame = kept.get(start).frame();
    int count = levelsOf(frame).length;
    if (end - start == count) {
      return frame;
    }
    List<SourceFrame> all = names.spelledLevels(frame);
    List<SourceFrame> left = new ArrayList<>();
    for (int i = end - 1; i >= start; i--) {
      left.add(all.get(kept.get(i).index()));
    }
    boolean keepsHost = kept.get(start).index() == count - 1;
    Naming naming = new Naming(keepsHost ? names.of(frame).symbol() : null, left);
    return frames.named(frames.binary(frame), frames.address(frame), frames.origin(frame), naming);
  }

  private int marksOf(int frame) {
    int marks = 0;
    for (Level level : levelsOf(frame)) {
      marks |= level.marks();
    }
    return marks;
  }

  /** The physical function first. */
  private Level[] levelsOf(int frame) {
    if (levelsOfFrame[frame] == null) {
      List<SourceFrame> source = names.levels(frame);
      Binary binary = frames.binary(frame);
      Functions functions = names.functions();
      int[] numbers = functions.of(frame);
      places.resize(functions.size());
      Level[] levels = new Level[numbers.length];
      for (int depth = 0; depth < levels.length; depth++) {
        int function = numbers[depth];
        int index = levels.length - 1 - depth;
        SourceFrame level = source.get(index);
        int marks = marksOf(level.function()) | marksOf(level.file());
        if (binary != frames.unknownBinary()) {
          marks |= marksOf(binary.name());
        }
        boolean isKnown = functions.isKnown(function);
        marks |= isKnown ? marksOf(functions.name(function)) : 0;
        boolean isLast =
            functions.hasSymbol(function)
                && matches(pruning.ignoreCallees(), functions.name(function));
        marks |= isLast ? LAST : 0;
        levels[depth] = new Level(frame, index, isKnown ? function : UNNAMED, marks);
      }
      levelsOfFrame[frame] = levels;
    }
    return levelsOfFrame[frame];
  }

  private int marksOf(@Nullable String text) {
    return text == null ? 0 : marksOfText.computeIfAbsent(text, this::match);
  }

  private int match(String text) {
    return (matches(pruning.focus(), text) ? FOCUSED : 0)
        | (matches(pruning.ignore(), text) ? IGNORED : 0)
        | (matches(pruning.hide(), text) ? HIDDEN : 0);
  }

  private static boolean matches(@Nullable Pattern pattern, String text) {
    return pattern != null && pattern.matcher(text).find();
  }
}
