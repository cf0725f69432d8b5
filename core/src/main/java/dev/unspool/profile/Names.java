package dev.unspool.profile;

import dev.unspool.base.Extent;
import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Image;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.stack.Definition;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
import dev.unspool.symbol.Symbolizer;
import dev.unspool.symbol.demangle.Demangler;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Names the frames of a {@link FrameTable}, each once and only when it is asked for. */
public final class Names {
  /** Fewer frames are named sooner than a thread is started. */
  private static final int FRAMES_PER_THREAD = 500;

  private final FrameTable frames;
  private final Symbolizer symbolizer;
  private final Demangler.@Nullable Form form;
  private final boolean withInlines;
  private final Map<String, String> demangled = new ConcurrentHashMap<>();
  private volatile @Nullable Location[] locations = new Location[1024];
  private @Nullable Functions functions;

  /** {@code form} is null for names as the binaries spell them. */
  public Names(
      FrameTable frames,
      Symbolizer symbolizer,
      Demangler.@Nullable Form form,
      boolean withInlines) {
    this.frames = frames;
    this.symbolizer = symbolizer;
    this.form = form;
    this.withInlines = withInlines;
  }

  /** Short names from the files of these binaries alone, for messages about a live recording. */
  public static Names plain(FrameTable frames, BinaryFinder finder) {
    return new Names(frames, new Symbolizer(finder), Demangler.Form.SHORT, false);
  }

  public FrameTable frames() {
    return frames;
  }

  public Demangler.@Nullable Form form() {
    return form;
  }

  public boolean hasInlines() {
    return withInlines;
  }

  /** The same names with inlined functions. */
  public Names withInlines() {
    return withInlines ? this : new Names(frames, symbolizer, form, true);
  }

  public Functions functions() {
    if (functions == null) {
      functions = new Functions(this, Binary::shortName);
    }
    return functions;
  }

  /** Threads may call it at once. A location is immutable, so at worst two make the same one. */
  public Location of(int frame) {
    @Nullable Location[] known = locations;
    Location location = frame < known.length ? known[frame] : null;
    if (location == null) {
      location = locate(frame);
      roomFor(frame)[frame] = location;
    }
    return location;
  }

  private @Nullable Location[] roomFor(int frame) {
    @Nullable Location[] known = locations;
    return frame < known.length ? known : grow(frame);
  }

  private synchronized @Nullable Location[] grow(int frame) {
    if (frame >= locations.length) {
      locations = Arrays.copyOf(locations, 2 * frame);
    }
    return locations;
  }

  /**
   * Has the other cores name the frames, for a caller that will ask for most of them. They start at
   * the last, since callers tend to start at the first. The table of frames must be complete.
   */
  public void nameAhead() {
    int count = frames.size();
    var _ = roomFor(count);
    AtomicInteger left = new AtomicInteger(count);
    int cores = Runtime.getRuntime().availableProcessors();
    for (int i = 0; i < Math.min(cores - 1, count / FRAMES_PER_THREAD); i++) {
      Thread.ofPlatform().name("name").daemon().start(() -> nameDownward(left));
    }
  }

  private void nameDownward(AtomicInteger left) {
    try {
      for (int frame; (frame = left.decrementAndGet()) >= 0; ) {
        var _ = of(frame);
      }
    } catch (RuntimeException | Error _) {
      // The caller meets the same fault when it asks for that frame, and reports it.
    }
  }

  /** File and line at each level of inlining, the innermost first. Empty if they are unknown. */
  public List<SourceFrame> source(int frame) {
    Naming naming = naming(frame);
    return naming != null
        ? naming.levels()
        : symbolizer.source(frames.binary(frame), frames.address(frame));
  }

  /**
   * The functions of {@link #of}, the innermost first and the physical one last, with their files
   * and lines. There is always one, and each has a name.
   */
  public List<SourceFrame> levels(int frame) {
    List<SourceFrame> levels = spelledLevels(frame);
    levels.replaceAll(level -> level.called(nameOf(level.function())));
    return levels;
  }

  /** The same as the binary spells them, so mangled, and null where they are unknown. */
  public List<SourceFrame> spelledLevels(int frame) {
    return spelled(frame, source(frame));
  }

  /** The same for less work: they need have no files and lines. */
  List<SourceFrame> spelledFunctions(int frame) {
    return spelled(frame, of(frame).chain());
  }

  /**
   * The last of those, as debug information describes it even if inlined functions are not shown.
   */
  SourceFrame describedHost(int frame) {
    return withInlines || naming(frame) != null
        ? spelledFunctions(frame).getLast()
        : spelled(frame, symbolizer.inlines(frames.binary(frame), frames.address(frame))).getLast();
  }

  private List<SourceFrame> spelled(int frame, List<SourceFrame> chain) {
    List<SourceFrame> levels =
        new ArrayList<>(withInlines || chain.isEmpty() ? chain : List.of(chain.getLast()));
    levels.add(host(frame, levels.isEmpty() ? SourceFrame.UNKNOWN : levels.removeLast()));
    return levels;
  }

  /**
   * The symbol names the physical function. Where there is none, an unwind table tells its start.
   */
  private SourceFrame host(int frame, SourceFrame described) {
    Location at = of(frame);
    Symbol symbol = at.symbol();
    if (symbol != null) {
      String file = symbol.file();
      Definition definition =
          described.definition() != null
              ? described.definition()
              : file == null ? Definition.EXTERNAL : new Definition(file, symbol.start());
      return described.called(symbol.name()).definedAt(definition);
    }
    boolean isStripped = described.function() == null && !frames.isNamed(frame);
    Extent code = isStripped ? symbolizer.extent(at.binary(), at.address()) : null;
    return code == null ? described : described.definedAt(new Definition("", code.start()));
  }

  /**
   * Null for a frame that is named from its binary. A stripped one's debug file may be here now.
   */
  private @Nullable Naming naming(int frame) {
    Naming naming = frames.naming(frame);
    Binary binary = frames.binary(frame);
    boolean isStripped = naming != null && naming.isStripped() && binary.buildId() != null;
    return isStripped && symbolizer.symbol(binary, frames.address(frame)) != null ? null : naming;
  }

  /** The same for an address that need not be a frame's. */
  public List<SourceFrame> source(Binary binary, long address) {
    return symbolizer.source(binary, address);
  }

  /** Of a function without a symbol, if an unwind table knows it. */
  public @Nullable Extent extent(Binary binary, long address) {
    return symbolizer.extent(binary, address);
  }

  public @Nullable Symbol symbol(Binary binary, long address) {
    return symbolizer.symbol(binary, address);
  }

  /**
   * The name of a frame's binary; for the kernel the path of its image, if that names the frame.
   */
  public String path(int frame) {
    Binary binary = of(frame).binary();
    Image image = binary.kind() == Binary.Kind.KERNEL ? symbolizer.vmlinuxInUse() : null;
    Path path = image == null ? null : image.file().path();
    return path == null ? binary.name() : Text.name(path);
  }

  public String demangle(String symbol) {
    if (form == null) {
      return symbol;
    }
    String name = demangled.get(symbol);
    if (name == null) {
      name = Demangler.demangle(symbol, form);
      demangled.put(symbol, name);
    }
    return name;
  }

  private Location locate(int frame) {
    Binary binary = frames.binary(frame);
    long address = frames.address(frame);
    Naming naming = naming(frame);
    Symbol symbol = naming != null ? naming.symbol() : symbolizer.symbol(binary, address);
    List<SourceFrame> chain =
        naming != null
            ? naming.levels()
            : withInlines ? symbolizer.inlines(binary, address) : List.of();
    List<String> inlined = withInlines && chain.size() > 1 ? new ArrayList<>() : List.of();
    for (int level = 0; withInlines && level < chain.size() - 1; level++) {
      inlined.add(nameOf(chain.get(level).function()));
    }
    String physical = chain.isEmpty() ? null : chain.getLast().function();
    return new Location(
        binary, address, symbol, nameOf(symbol == null ? physical : symbol.name()), inlined, chain);
  }

  private String nameOf(@Nullable String symbol) {
    return symbol == null ? Location.UNKNOWN : demangle(symbol);
  }
}
