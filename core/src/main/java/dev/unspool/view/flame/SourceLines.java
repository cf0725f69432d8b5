package dev.unspool.view.flame;

import dev.unspool.base.Json;
import dev.unspool.base.PairIndex;
import dev.unspool.base.Text;
import dev.unspool.stack.SourceFrame;
import dev.unspool.view.annotate.Sources;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/** Numbers the lines that frames lie on, and copies those, and no more, from the source files. */
public final class SourceLines {
  static final int NONE = -1;

  private static final int CONTEXT = 1;
  private static final int MAX_LENGTH = 200;

  private record File(int number, String path, NavigableSet<Integer> lines) {}

  private final Sources sources;
  private final List<File> files = new ArrayList<>();
  private final Map<String, File> byPath = new HashMap<>();
  private final PairIndex places = new PairIndex();

  public SourceLines(Sources sources) {
    this.sources = sources;
  }

  int number(SourceFrame level) {
    String path = level.file();
    if (path == null || level.line() <= 0) {
      return NONE;
    }
    File file = byPath.get(path);
    if (file == null) {
      file = new File(files.size(), path, new TreeSet<>());
      files.add(file);
      byPath.put(path, file);
    }
    file.lines().add(level.line());
    return places.intern(file.number(), level.line());
  }

  void write(Json json) {
    json.object().array("places");
    for (int place = 0; place < places.size(); place++) {
      json.array().value(places.first(place)).value(places.second(place)).end();
    }
    json.end().array("files");
    for (File file : files) {
      json.object().member("path", Text.printable(file.path())).object("text");
      writeText(file.lines(), read(file.path()), json);
      json.end().end();
    }
    json.end().end();
  }

  private static void writeText(NavigableSet<Integer> lines, List<String> text, Json json) {
    int next = 1;
    for (int line : lines.headSet(text.size(), true)) {
      int last = Math.min(text.size(), line + CONTEXT);
      for (next = Math.max(next, line - CONTEXT); next <= last; next++) {
        String whole = text.get(next - 1);
        String shown = whole.substring(0, Math.min(whole.length(), MAX_LENGTH));
        json.member(Integer.toString(next), Text.printable(shown));
      }
    }
  }

  private List<String> read(String path) {
    try {
      Sources.Source file = sources.find(path);
      return file == null ? List.of() : file.lines();
    } catch (IOException _) {
      return List.of(); // the page says that the file was not at hand
    }
  }
}
