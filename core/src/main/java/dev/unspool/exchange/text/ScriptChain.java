package dev.unspool.exchange.text;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Location;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the lines of one sample's frames, the innermost first. Most lines come again and again,
 * so each is parsed once.
 */
final class ScriptChain {
  /** A frame's line with the line of {@code -F +srcline} after it, if there was one. */
  private static final class Level {
    final ScriptFrame printed;
    final SourceFrame source;
    final boolean isInlined;
    final Map<String, Level> withSource = new HashMap<>(0);

    /** The physical frames that end in this level, by the levels that are inlined into it. */
    final Map<List<Level>, Integer> hosting = new HashMap<>(0);

    int plainFrame = -1;

    Level(ScriptFrame printed, @Nullable String file, int line, boolean isInlined) {
      this.printed = printed;
      this.isInlined = isInlined;
      source = new SourceFrame(printed.function(), file, line, 0, 0);
    }
  }

  private final AggregateBuilder into;
  private final Map<String, Level> known = new HashMap<>();
  private final List<Level> levels = new ArrayList<>();
  private final IntArrayList frames = new IntArrayList();

  ScriptChain(AggregateBuilder into) {
    this.into = into;
  }

  boolean isEmpty() {
    return levels.isEmpty();
  }

  void clear() {
    levels.clear();
  }

  boolean knows(String line) {
    return known.containsKey(line);
  }

  /** False if the line is no frame. */
  boolean add(String line) {
    Level level = known.get(line);
    if (level == null) {
      ScriptFrame printed = ScriptFrame.parse(line);
      if (printed == null) {
        return false;
      }
      level = new Level(printed, null, 0, printed.isInlined());
      known.put(line, level);
    }
    AggregateBuilder.checkDepth(levels.size() + 1L);
    return levels.add(level);
  }

  /** Takes a line such as {@code main.c:12 (inlined)} for the last frame, or gives false. */
  boolean addSource(String line) {
    if (levels.isEmpty()) {
      return false;
    }
    Level plain = levels.getLast();
    Level level = plain.withSource.get(line);
    if (level == null) {
      boolean isInlined = line.endsWith(ScriptFrame.INLINED);
      String place =
          line.substring(0, line.length() - (isInlined ? ScriptFrame.INLINED.length() : 0)).strip();
      int colon = place.lastIndexOf(':');
      long number = colon < 0 ? -1 : Digits.decimal(place, colon + 1, place.length());
      if (number < 0 && !place.endsWith("]") && !place.contains("+") && !isInlined) {
        return false; // nor is it what stands for an unknown line: BINARY[ADDRESS] or NAME+OFFSET
      }
      boolean isKnown = number > 0 && number <= Integer.MAX_VALUE;
      level =
          new Level(
              plain.printed,
              isKnown ? place.substring(0, colon) : null,
              isKnown ? (int) number : 0,
              isInlined || plain.isInlined);
      plain.withSource.put(line, level);
    }
    levels.set(levels.size() - 1, level);
    return true;
  }

  int stack() {
    frames.elementsCount = 0;
    for (int first = 0, last = 0; last < levels.size(); last++) {
      Level level = levels.get(last);
      // perf calls even the host inlined if its symbol has another name than in the debug
      // information.
      if (!level.isInlined
          || last + 1 == levels.size()
          || levels.get(last + 1).printed.address() != level.printed.address()) {
        frames.add(frameOf(first, last));
        first = last + 1;
      }
    }
    int stack = StackTree.EMPTY;
    for (int i = frames.size() - 1; i >= 0; i--) {
      stack = into.push(stack, frames.get(i));
    }
    return stack;
  }

  private int frameOf(int first, int last) {
    Level host = levels.get(last);
    if (first == last) {
      host.plainFrame = host.plainFrame >= 0 ? host.plainFrame : newFrame(List.of(), host);
      return host.plainFrame;
    }
    return host.hosting.computeIfAbsent(
        List.copyOf(levels.subList(first, last)), inlined -> newFrame(inlined, host));
  }

  private int newFrame(List<Level> inlined, Level host) {
    List<SourceFrame> sources = new ArrayList<>();
    for (Level level : inlined) {
      sources.add(level.source);
    }
    sources.add(host.source);
    String binary = host.printed.binary();
    return into.frame(
        into.binary(binary == null || binary.isEmpty() ? Location.UNKNOWN : binary, null),
        host.printed.address(),
        Origin.SAMPLED,
        sources);
  }
}
