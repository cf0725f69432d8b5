package dev.unspool.exchange.text;

import com.carrotsearch.hppc.IntArrayList;
import dev.unspool.base.Malformed;
import dev.unspool.elf.Binary;
import dev.unspool.exchange.LossNote;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Profile.Labels;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One reading of folded stacks. */
final class FoldedReader {
  private static final String PLAIN_EVENT = "samples";
  private static final String INLINED = "_[i]";

  /** The lines of one event. They wait, since it takes all weights to tell what one sample is. */
  private record Stacks(IntArrayList stacks, IntArrayList placesOfWeights) {}

  private final AggregateBuilder into;
  private final Map<String, Stacks> events = new LinkedHashMap<>();
  private final Map<String, Integer> frames = new HashMap<>();
  private final Skipped titles = new Skipped();
  private final FoldedWeights weights = new FoldedWeights();
  private int stackLines;
  private int twoNumbered;
  private int withCalls;
  private @Nullable String firstTwoNumbered;
  private @Nullable String likelyTitle;
  private String firstFrame = "";

  FoldedReader(AggregateBuilder into) {
    this.into = into;
  }

  static boolean isComment(String line) {
    return line.stripLeading().startsWith("#") && !(line.contains(";") && startOfWeight(line) > 0);
  }

  /** Where the last word starts if it looks like a number of any kind, or else 0. */
  static int startOfWeight(String line) {
    int start = Math.max(line.lastIndexOf(' '), line.lastIndexOf('\t')) + 1;
    for (int at = start; at < line.length(); at++) {
      if (!Digits.isDigit(line.charAt(at)) && ".,+-eE".indexOf(line.charAt(at)) < 0) {
        return 0;
      }
    }
    return start < line.length() && Digits.isDigit(line.charAt(line.length() - 1)) ? start : 0;
  }

  void read(InputStream in) throws IOException {
    PastedText.read(in, this::read);
    weights.checkPoints();
    checkAmbiguities();
    events.forEach(this::add);
  }

  private void read(String line, int number) {
    if (line.isEmpty() || isComment(line)) {
      return;
    }
    int start = startOfWeight(line);
    if (start == 0 || !weights.add(line, start, number)) {
      if (withCalls > 0 || line.indexOf(';') >= 0 || (start > 0 && stackLines > 0)) {
        throw new Malformed(
            PastedText.place(number, line) + " does not end in a weight, such as 1200 or 0.25");
      }
      titles.add(number, line);
      return;
    }
    String stack = line.substring(0, start).strip();
    int place = weights.count() - 1;
    if (weights.get(place) == 0 && LossNote.samplesIn(stack) > 0) {
      into.lost(LossNote.samplesIn(stack));
      return;
    }
    noteAmbiguities(stack, line, number);
    String event = PLAIN_EVENT;
    int from = 0;
    int endOfRoot = stack.startsWith(FoldedNames.EVENT) ? stack.indexOf(';') : -1;
    if (endOfRoot > 0 && stack.charAt(endOfRoot - 1) == ']') {
      event = FoldedNames.unescaped(stack.substring(FoldedNames.EVENT.length(), endOfRoot - 1));
      from = endOfRoot + 1;
    }
    if (weights.get(place) > 0) {
      Stacks all =
          events.computeIfAbsent(event, _ -> new Stacks(new IntArrayList(), new IntArrayList()));
      all.stacks().add(stackOf(stack, from));
      all.placesOfWeights().add(place);
    }
  }

  private int stackOf(String text, int from) {
    int stack = StackTree.EMPTY;
    int depth = 0;
    for (int start = from, end; start < text.length(); start = end + 1) {
      AggregateBuilder.checkDepth(++depth);
      end = endOfFrame(text, start);
      while (end < text.length() && isInlined(text, end + 1)) {
        AggregateBuilder.checkDepth(++depth);
        end = endOfFrame(text, end + 1);
      }
      String spelling = text.substring(start, end);
      Integer frame = frames.get(spelling);
      if (frame == null) {
        frame = frameOf(spelling);
        frames.put(spelling, frame);
      }
      stack = into.push(stack, frame);
    }
    return stack;
  }

  private static boolean isInlined(String text, int start) {
    int mark = endOfFrame(text, start) - INLINED.length();
    return mark > start && text.startsWith(INLINED, mark);
  }

  private static int endOfFrame(String text, int start) {
    int end = text.indexOf(';', start);
    return end < 0 ? text.length() : end;
  }

  /** Of a function and those that are marked as inlined into it. */
  private int frameOf(String spelling) {
    String[] functions = spelling.split(";", -1);
    List<SourceFrame> levels = new ArrayList<>();
    for (String function : functions) {
      String name = FoldedNames.unescaped(FoldedNames.unmarked(function.strip()));
      levels.addFirst(SourceFrame.UNKNOWN.called(name.isEmpty() ? Location.UNKNOWN : name));
    }
    Binary binary =
        switch (FoldedNames.markOf(functions[0].strip())) {
          case 'k' -> into.binary("[kernel.kallsyms]", null);
          case 'j' -> into.binary("[JIT]", null);
          default -> into.binary(Location.UNKNOWN, null);
        };
    return into.frame(binary, 0, Origin.SAMPLED, levels);
  }

  private void noteAmbiguities(String stack, String line, int number) {
    boolean hasCalls = stack.indexOf(';') >= 0;
    if (stackLines++ == 0 && !hasCalls && stack.indexOf(' ') > 0) {
      likelyTitle = PastedText.place(number, line);
      firstFrame = stack;
    } else if (stack.startsWith(firstFrame)) {
      likelyTitle = null;
    }
    if (hasCalls) {
      withCalls++;
      if (FoldedNames.spaceBeforeNumber(stack) >= 0 && twoNumbered++ == 0) {
        firstTwoNumbered = PastedText.place(number, line);
      }
    }
  }

  private void checkAmbiguities() {
    if (twoNumbered > 1 && twoNumbered == withCalls) {
      throw new Malformed(
          firstTwoNumbered
              + " and all the other stacks end in two numbers, as those of a difference do;"
              + " give each of the two profiles a file");
    } else if (twoNumbered > 0) {
      into.warn(firstTwoNumbered + " ends in two numbers; the first is taken as part of the name");
    }
    if (likelyTitle != null && withCalls > 0) {
      into.warn(likelyTitle + " is taken as a stack; if it is a title, start it with #");
    }
    titles.tell(into, "no stack");
  }

  private void add(String name, Stacks all) {
    boolean areWhole = !weights.haveFractions();
    Metric event = into.metric(name, areWhole ? Units.of(name) : FoldedWeights.MILLIONTHS);
    Labels labels = into.labels(event, into.anyTask(), AggregateBuilder.NONE);
    long[] own = new long[all.stacks().size()];
    Arrays.setAll(own, i -> weights.get(all.placesOfWeights().get(i)));
    long one = areWhole ? SampleWeight.among(own, event.isTime()) : SampleWeight.ofRareStack(own);
    for (int i = 0; i < own.length; i++) {
      long samples = one == 1 ? own[i] : Math.max(1, Math.round((double) own[i] / (double) one));
      into.add(labels, all.stacks().get(i), samples, own[i]);
    }
  }
}
