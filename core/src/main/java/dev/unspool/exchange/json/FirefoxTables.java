package dev.unspool.exchange.json;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.base.Json;
import dev.unspool.base.Numbering;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Paths;
import dev.unspool.profile.Profile;
import dev.unspool.profile.StackTree;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;

/** The stacks, frames and functions of one thread of a {@link Firefox} profile. */
final class FirefoxTables {
  /** In a {@link #column}. */
  static final int NULL = Integer.MIN_VALUE;

  private static final int NONE = -1;
  private static final int LIBRARY = 1; // a type of resource

  enum Category {
    OTHER("Other", "grey"), // the format wants a grey one
    USER("User", "yellow"),
    KERNEL("Kernel", "orange"),
    JIT("JIT", "green");

    final String title;
    final String colour;

    Category(String title, String colour) {
      this.title = title;
      this.colour = colour;
    }

    static Category of(Binary binary) {
      return switch (binary.kind()) {
        case FILE, VDSO -> USER;
        case KERNEL, MODULE -> KERNEL;
        case JIT, JIT_LOAD, LANGUAGE -> JIT;
        case MEMORY -> OTHER;
      };
    }
  }

  /** The tables of all threads. */
  static final class Shared {
    final Numbering<String> strings = new Numbering<>();
    final Numbering<String> files = new Numbering<>();
    final Numbering<Binary> libs = new Numbering<>();
  }

  /** {@code host} is the physical function's number among the native symbols. */
  private record Frame(int func, int host, int depth, int line, Category category) {}

  private final Functions functions;
  private final Shared shared;
  private final StackTree tree = new StackTree();
  private final Paths paths;
  private final IntObjectHashMap<int[]> ofFrame = new IntObjectHashMap<>();
  private final Numbering<Frame> frames = new Numbering<>();
  private final Numbering<Integer> funcs = new Numbering<>();
  private final Numbering<Integer> hosts = new Numbering<>();
  private final Numbering<Binary> resources = new Numbering<>();

  FirefoxTables(Profile profile, Functions functions, Shared shared) {
    this.functions = functions;
    this.shared = shared;
    paths = new Paths(profile, tree, this::framesOf);
  }

  int stackOf(int row) {
    return paths.ofRow(StackTree.EMPTY, row, functions);
  }

  private int[] framesOf(int frame) {
    int[] numbers = ofFrame.get(frame);
    if (numbers == null) {
      int[] levels = functions.of(frame);
      int host = hosts.of(levels[0]);
      numbers = new int[levels.length];
      for (int depth = 0; depth < levels.length; depth++) {
        int func = funcs.of(levels[depth]);
        int line = functions.source(frame, depth).line();
        numbers[depth] =
            frames.of(new Frame(func, host, depth, line, Category.of(functions.binary(levels[0]))));
      }
      ofFrame.put(frame, numbers);
    }
    return numbers;
  }

  /** To be called when all stacks have been asked for. */
  void write(Json json) {

    json.object("stackTable").member("length", tree.size());
    column(json, "frame", tree.size(), tree::frame);
    column(
        json,
        "prefix",
        tree.size(),
        i -> tree.caller(i) == StackTree.EMPTY ? NULL : tree.caller(i));
    json.end();
    frameTable(json, frames.all());
    funcTable(json, funcs.all());
    resourceTable(json, resources.all());
    nativeSymbols(json, hosts.all());
  }

  private static void frameTable(Json json, List<Frame> all) {
    int size = all.size();
    json.object("frameTable").member("length", size);
    column(json, "address", size, _ -> NONE);
    column(json, "inlineDepth", size, i -> all.get(i).depth());
    column(json, "category", size, i -> all.get(i).category().ordinal());
    column(json, "subcategory", size, _ -> 0);
    column(json, "func", size, i -> all.get(i).func());
    column(json, "nativeSymbol", size, i -> all.get(i).host());
    column(json, "innerWindowID", size, _ -> 0);
    column(json, "line", size, i -> all.get(i).line() > 0 ? all.get(i).line() : NULL);
    column(json, "column", size, _ -> NULL);
    json.end();
  }

  private void funcTable(Json json, List<Integer> all) {
    int size = all.size();
    json.object("funcTable").member("length", size);
    column(json, "name", size, i -> shared.strings.of(functions.name(all.get(i))));
    for (String flag : List.of("isJS", "relevantForJS")) {
      json.array(flag);
      all.forEach(_ -> json.value(false));
      json.end();
    }
    column(json, "resource", size, i -> resourceOf(functions.binary(all.get(i))));
    List<SourceFrame> sources = new ArrayList<>();
    all.forEach(function -> sources.add(functions.source(function)));
    column(json, "source", size, i -> fileOf(sources.get(i)));
    column(
        json,
        "lineNumber",
        size,
        i -> sources.get(i).functionLine() > 0 ? sources.get(i).functionLine() : NULL);
    column(json, "columnNumber", size, _ -> NULL);
    json.end();
  }

  private int resourceOf(Binary binary) {
    return binary.name().equals(Location.UNKNOWN) ? NONE : resources.of(binary);
  }

  private int fileOf(SourceFrame source) {
    String file = source.file();
    return file == null ? NULL : shared.files.of(file);
  }

  private void resourceTable(Json json, List<Binary> all) {
    int size = all.size();
    json.object("resourceTable").member("length", size);
    column(json, "lib", size, i -> shared.libs.of(all.get(i)));
    column(json, "name", size, i -> shared.strings.of(all.get(i).shortName()));
    column(json, "host", size, _ -> NULL);
    column(json, "type", size, _ -> LIBRARY);
    json.end();
  }

  /** They tell the profiler what a frame is inlined into. No address is given, as for frames. */
  private void nativeSymbols(Json json, List<Integer> all) {
    int size = all.size();
    json.object("nativeSymbols").member("length", size);
    column(json, "libIndex", size, i -> shared.libs.of(functions.binary(all.get(i))));
    column(json, "address", size, all::get); // threads are merged by it, so it must be distinct
    column(json, "name", size, i -> shared.strings.of(functions.name(all.get(i))));
    column(json, "functionSize", size, _ -> NULL);
    json.end();
  }

  static void column(Json json, String name, int size, IntUnaryOperator cell) {
    json.array(name);
    for (int i = 0; i < size; i++) {
      int value = cell.applyAsInt(i);
      var _ = value == NULL ? json.nothing() : json.value(value);
    }
    json.end();
  }
}
