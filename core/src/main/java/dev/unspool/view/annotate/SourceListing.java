package dev.unspool.view.annotate;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.elf.Image;
import dev.unspool.profile.Costs;
import dev.unspool.profile.Names;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
import dev.unspool.view.Output;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A function's source lines with their costs. Inlined code counts at the line of its call. */
final class SourceListing {
  private static final int NUMBER_WIDTH = 6;

  /** A longer run of lines without code is left out: it is most likely other functions. */
  private static final int LONGEST_GAP = 40;

  /** The place of the frames that have no line. */
  private static final int LINELESS = 0;

  private final AnnotatedFunction function;
  private final Map<String, TreeMap<Integer, Integer>> placesByFile = new LinkedHashMap<>();
  private final Map<String, List<String>> texts = new HashMap<>();
  private final IntIntHashMap placeOfFrame = new IntIntHashMap();
  private int placeCount = LINELESS + 1;

  SourceListing(AnnotatedFunction function, Names names) {
    this.function = function;
    Symbol symbol = function.symbol;
    for (int at = 0; symbol != null && at < Math.min(symbol.size(), FunctionBytes.MAX_SIZE); at++) {
      placeOf(function.levelIn(names.source(function.binary, symbol.start() + at)));
    }
    for (int frame : function.frames.toArray()) {
      placeOfFrame.put(frame, placeOf(function.levelIn(names.source(frame))));
    }
  }

  boolean isEmpty() {
    return placesByFile.isEmpty();
  }

  /** Reads the source files. Gives what the user should know about them. */
  List<String> load(Sources sources) {
    List<String> notes = new ArrayList<>();
    for (String name : placesByFile.keySet()) {
      try {
        Sources.Source file = sources.find(name);
        if (file == null) {
          notes.add(
              "cannot find the source file "
                  + name
                  + (sources.areConfined() ? ", since " + Sources.CONFINED : "")
                  + "; name its folder with --source-dir");
          continue;
        }
        texts.put(name, file.lines());
        if (file.place().isLocal() && isNewerThanBinary(Text.path(file.place().path()))) {
          notes.add(file.place().path() + " is newer than the binary, so its lines may have moved");
        }
      } catch (IOException problem) {
        notes.add(new Failure("cannot read the source file " + name, problem).message());
      }
    }
    return notes;
  }

  /** Empty if it is not known. */
  String text(@Nullable SourceFrame level) {
    List<String> lines = level == null ? List.of() : texts.getOrDefault(level.file(), List.of());
    return level == null || level.line() > lines.size() ? "" : lines.get(level.line() - 1);
  }

  void print(Margin margin) {
    Costs costs = margin.measure(placeOfFrame);
    for (Map.Entry<String, TreeMap<Integer, Integer>> file : placesByFile.entrySet()) {
      margin.heading().text("Line", NUMBER_WIDTH).spaces(2).name(file.getKey()).put('\n');
      printFile(margin, costs, file.getValue(), texts.getOrDefault(file.getKey(), List.of()));
    }
    if (costs.total(LINELESS).samples() > 0) {
      margin.print(costs, LINELESS).spaces(NUMBER_WIDTH + 2).line("(code without a line)");
    }
  }

  private static void printFile(
      Margin margin, Costs costs, SortedMap<Integer, Integer> places, List<String> text) {
    int next = places.firstKey();
    for (Map.Entry<Integer, Integer> entry : places.entrySet()) {
      int line = entry.getKey();
      if (line - next > LONGEST_GAP && !text.isEmpty()) {
        margin.blank().text("...", NUMBER_WIDTH).put('\n');
        next = line;
      }
      for (; next < line && next <= text.size(); next++) {
        printLine(margin.blank(), next, text);
      }
      if (line <= text.size() || costs.total(entry.getValue()).samples() > 0) {
        printLine(margin.print(costs, entry.getValue()), line, text);
      }
      next = line + 1;
    }
  }

  private static void printLine(Output out, int line, List<String> text) {
    out.decimal(line, NUMBER_WIDTH);
    if (line <= text.size() && !text.get(line - 1).isEmpty()) {
      out.spaces(2).name(text.get(line - 1));
    }
    out.put('\n').spill();
  }

  private int placeOf(@Nullable SourceFrame level) {
    String file = level == null ? null : level.file();
    if (level == null || file == null) {
      return LINELESS;
    }
    TreeMap<Integer, Integer> places = placesByFile.computeIfAbsent(file, _ -> new TreeMap<>());
    int declared = level.functionLine();
    if (placesByFile.size() == 1 && declared > 0 && declared < level.line()) {
      places.computeIfAbsent(declared, _ -> placeCount++); // the listing starts at its heading
    }
    return places.computeIfAbsent(level.line(), _ -> placeCount++);
  }

  private boolean isNewerThanBinary(Path source) throws IOException {
    Image image = function.binary.image();
    Path binary = image == null ? null : image.file().path();
    return binary != null
        && Files.getLastModifiedTime(source).compareTo(Files.getLastModifiedTime(binary)) > 0;
  }
}
