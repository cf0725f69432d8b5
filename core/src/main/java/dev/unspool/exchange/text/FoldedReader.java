package dev.unspool.exchange.text;

import com.carrotsearch.hppc.IntArrayList;
import com.carrotsearch.hppc.LongArrayList;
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
import java.util.ArrayList;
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
  private record Stacks(IntArrayList stacks, LongArrayList weights) {}

  private final AggregateBuilder into;
  private final Map<String, Stacks> events = new LinkedHashMap<>();
  private final Map<String, Integer> frames = new HashMap<>();
  private final Skipped titles = new Skipped();
  private long sum;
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

  void read(Lines lines) throws IOException {
    for (String line; (line = lines.next()) != null; ) {
      if (!line.isEmpty() && !isComment(line)) {
        read(line, lines.number());
      }
    }
    checkAmbiguities();
    events.forEach(this::add);
  }

  private void read(String line, int number) {
    int start = startOfWeight(line);
    long weight = start == 0 ? -1 : weightOf(line, start);
    if (weight < 0) {
      if (withCalls > 0 || line.indexOf(';') >= 0 || (start > 0 && stackLines > 0)) {
        String fault =
            start == 0 ? " does not end in a weight" : " has no whole number for a weight";
        throw new Malformed(Lines.place(number, line) + fault + ", as `main;parse 1200` does");
      }
      titles.add(number, line);
      return;
    }
    sum += weight;
    if (sum < 0) {
      throw new Malformed("at line " + number + " the weights add up to more than 2^63");
    }
    String stack = line.substring(0, start).strip();
    if (weight == 0 && LossNote.samplesIn(stack) > 0) {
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
    if (weight > 0) {
      Stacks all =
          events.computeIfAbsent(event, _ -> new Stacks(new IntArrayList(), new LongArrayList()));
      all.stacks().add(stackOf(stack, from));
      all.weights().add(weight);
    }
  }

  /** A script may write 12.0, but 1.000 may be a thousand. */
  private static long weightOf(String line, int start) {
    int end = Digits.endOfDecimal(line, start);
    String fraction = line.substring(end);
    boolean isWhole =
        fraction.isEmpty()
            || (fraction.length() != ".000".length()
                && fraction.equals("." + "0".repeat(fraction.length() - 1)));
    return isWhole ? Digits.decimal(line, start, end) : -1;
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
      likelyTitle = Lines.place(number, line);
      firstFrame = stack;
    } else if (stack.startsWith(firstFrame)) {
      likelyTitle = null;
    }
    if (hasCalls) {
      withCalls++;
      if (FoldedNames.spaceBeforeNumber(stack) >= 0 && twoNumbered++ == 0) {
        firstTwoNumbered = Lines.place(number, line);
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
    Metric event = into.metric(name, Units.of(name));
    Labels labels = into.labels(event, into.anyTask(), AggregateBuilder.NONE);
    long[] weights = all.weights().toArray();
    long one = SampleWeight.among(weights, event.isTime());
    for (int i = 0; i < weights.length; i++) {
      long samples =
          one == 1 ? weights[i] : Math.max(1, Math.round((double) weights[i] / (double) one));
      into.add(labels, all.stacks().get(i), samples, weights[i]);
    }
  }
}
