package dev.unspool.view.summary;

import dev.unspool.base.Text;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The source lines with the most samples of their own. */
final class HotLines {
  record Line(String place, String function, long weight) {}

  private HotLines() {}

  static List<Line> of(Profile profile, int[] rows, Names names) {
    Map<Integer, Long> byFrame = new LinkedHashMap<>();
    for (int row : rows) {
      byFrame.merge(profile.leaf(row), profile.period(row), Long::sum);
    }
    Map<String, Line> byPlace = new LinkedHashMap<>();
    byFrame.forEach(
        (frame, weight) -> {
          List<SourceFrame> chain = names.source(frame);
          SourceFrame source = ownLevel(chain);
          String file = source == null ? null : source.file();
          if (source != null && file != null) {
            int[] levels = names.functions().of(frame);
            int depth = chain.size() - 1 - chain.indexOf(source);
            String name = names.functions().briefName(levels[Math.min(depth, levels.length - 1)]);
            byPlace.merge(
                file + ":" + source.line(),
                new Line(Text.baseName(file) + ":" + source.line(), name, weight),
                (a, b) -> new Line(a.place(), a.function(), a.weight() + b.weight()));
          }
        });
    List<Line> lines = new ArrayList<>(byPlace.values());
    lines.sort(Comparator.comparingLong(line -> -line.weight()));
    return lines;
  }

  /** What a standard library inlines counts at the line that uses it, which the user can change. */
  static @Nullable SourceFrame ownLevel(List<SourceFrame> chain) {
    for (SourceFrame level : chain) {
      String file = level.file();
      if (file != null
          && level.line() > 0
          && !file.startsWith("/usr/")
          && !file.startsWith("/rustc/")) {
        return level;
      }
    }
    return chain.isEmpty() || chain.getLast().line() == 0 ? null : chain.getLast();
  }
}
