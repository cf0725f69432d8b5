package dev.unspool.view.browser;

import dev.unspool.base.Failure;
import dev.unspool.base.Figures;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.view.report.Histogram;
import dev.unspool.view.report.HistogramEntry;
import dev.unspool.view.report.Mode;
import dev.unspool.view.report.Report;
import dev.unspool.view.stacks.StackWarning;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** The rows of a report, which open into their call graphs. */
final class TablePane extends Pane {
  /** The profile with the options, and what follows from them. */
  private record Table(
      BrowsedProfile profile,
      List<String> events,
      Histogram histogram,
      List<HistogramEntry> entries) {}

  private final Outline outline = new Outline();
  private final Zoom zoom = new Zoom();
  private Report.Options options;
  private int event;
  private boolean isInverted;
  private boolean isStale;
  private Table table;
  private List<Outline.Line> lines = List.of();
  private @Nullable TableColumns columns;

  TablePane(Browser browser, Report.Options options) {
    super(browser);
    boolean hidesCuts = options.mode() == Mode.SAMPLES && !options.has(Report.Flag.CUTS);
    this.options = hidesCuts ? options.toggled(Report.Flag.CUTS) : options;
    table = build();
    unfold();
    Aggregate aggregate = browser.profile().aggregate();
    List<String> notes = browser.profile().notes().get();
    if (StackWarning.of(aggregate.health(), browser.profile().names()) != null) {
      browser.tell("Many stacks are cut or doubtful: w says why");
    } else if (!notes.isEmpty()) {
      browser.tell("w has more on this: " + notes.getFirst().replace('\n', ' '));
    }
  }

  private Table build() {
    BrowsedProfile profile = browser.profile();
    Report report = profile.report(options.with(zoom.narrowed(options.filter())));
    List<String> events = report.titles();
    event = Math.floorMod(event, events.size());
    Histogram histogram = report.histogram(event, profile.names(), isInverted);
    return new Table(profile, events, histogram, histogram.entries());
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // a new picture of a live profile is a new object
  void update(int width) {
    if (isStale || table.profile() != browser.profile()) {
      boolean staysOnTop = cursor == 0 && !isStale && !isOpen(0);
      isStale = false;
      table = build();
      columns = null;
      unfold();
      cursor = staysOnTop ? 0 : cursor;
    }
  }

  /** The cursor stays on its entry, or else on the nearest one above it that is still shown. */
  private void unfold() {
    Outline.Line wanted = chosen();
    String name = wanted == null ? "" : nameOf(wanted);
    lines = outline.lines(table.entries());
    Map<Long, Integer> places = new HashMap<>();
    for (int index = 0; wanted != null && index < lines.size(); index++) {
      places.putIfAbsent(lines.get(index).id(), index);
    }
    while (wanted != null && !places.containsKey(wanted.id())) {
      wanted = wanted.parent();
    }
    cursor = wanted != null ? places.getOrDefault(wanted.id(), 0) : placeOf(name);
  }

  /** A zoom takes a column away, and with it the ids of the lines. */
  private int placeOf(String name) {
    for (int index = 0; !name.isEmpty() && index < lines.size(); index++) {
      if (nameOf(lines.get(index)).equals(name)) {
        return index;
      }
    }
    return 0;
  }

  private static String nameOf(Outline.Line line) {
    return line.entry().texts().isEmpty() ? "" : line.entry().texts().getLast().text();
  }

  private Outline.@Nullable Line chosen() {
    return cursor < lines.size() ? lines.get(cursor) : null;
  }

  private boolean isOpen(int index) {
    Outline.Line parent = index + 1 < lines.size() ? lines.get(index + 1).parent() : null;
    return parent != null && parent.id() == lines.get(index).id();
  }

  @Override
  String title() {
    Histogram histogram = table.histogram();
    String which =
        table.events().size() > 1
            ? " (" + (event + 1) + " of " + table.events().size() + ": Tab)"
            : "";
    return Figures.count(histogram.samples())
        + " samples of "
        + histogram.title()
        + which
        + zoom.labels();
  }

  private TableColumns columns(int width) {
    if (columns == null || columns.width != width) {
      columns = new TableColumns(table.histogram(), table.entries(), width);
    }
    return columns;
  }

  @Override
  AttributedString heading(int width) {
    return columns(width).heading();
  }

  @Override
  int size() {
    return lines.size();
  }

  @Override
  AttributedString line(int index, int width) {
    Outline.Line line = lines.get(index);
    boolean isLeaf = line.follows() || line.entry().children().get().isEmpty();
    return columns(width)
        .line(line, isLeaf ? ' ' : isOpen(index) ? '-' : '+', lines.get(cursor).depth());
  }

  @Override
  String detail() {
    Outline.Line line = chosen();
    if (line == null) {
      return browser.isLive() ? "No samples yet" : "No samples";
    }
    HistogramEntry entry = line.entry();
    Binary binary = entry.binary();
    String name =
        entry.function() != HistogramEntry.NO_FUNCTION
            ? table.profile().names().functions().name(entry.function())
            : nameOf(line);
    return name + (binary == null ? "" : " in " + binary.name());
  }

  @Override
  String hints() {
    String graph = table.histogram().showsCallees() ? "callees" : "callers";
    return browser.isLive()
        ? "+ " + graph + "  c both  a annotate  / find  f freeze  s save  ? keys  q quit"
        : "+ " + graph + "  c both  a annotate  / find  o order  Enter menu  ? keys  q quit";
  }

  @Override
  boolean press(String key) {
    Outline.Line line = chosen();
    return rearrange(key) || (line != null && (fold(key, line) || follow(key, line.entry())));
  }

  /** The keys that call for another table. */
  private boolean rearrange(String key) {
    switch (key) {
      case "/" -> browser.ask("Functions whose name has: ", zoom.name(), this::find);
      case "L" ->
          browser.ask(
              "Hide what has less than this percentage: ",
              Double.toString(options.percentLimit()),
              this::limit);
      case "Tab" -> event++;
      case "ShiftTab" -> event--;
      case "F" -> options = options.toggled(Report.Flag.RELATIVE);
      case "H" -> options = options.toggled(Report.Flag.HIERARCHY);
      case "o" -> {
        options = options.toggled(Report.Flag.CHILDREN);
        forget();
      }
      case "v" -> invert();
      case "t" -> zoomThread();
      case "d" -> zoomBinary();
      case "k" -> zoomKernel();
      case "Escape" -> {
        if (!zoom.undoLast()) {
          return false;
        }
      }
      default -> {
        return false;
      }
    }
    isStale = true;
    return true;
  }

  /** Starts at the top of the next table. */
  private void forget() {
    lines = List.of();
    cursor = 0;
  }

  private void find(String part) {
    zoom.intoName(part);
    forget();
    isStale = true;
  }

  private void limit(String typed) {
    options =
        options.withLimit(typed.matches("\\d+(\\.\\d*)?|\\.\\d+") ? Double.parseDouble(typed) : 0);
    isStale = true;
  }

  private void invert() {
    if (!table.histogram().countsChildren()) {
      throw new Failure("rows have callees only where children count: press o, or c");
    }
    isInverted = !isInverted;
  }

  private void zoomThread() {
    if (!zoom.undo(Zoom.Kind.THREAD)) {
      HistogramEntry.Threads threads = threads();
      if (threads == null) {
        throw new Failure("this line is no thread's; sort by comm, pid or tgid");
      }
      zoom.intoThread(threads);
    }
  }

  private HistogramEntry.@Nullable Threads threads() {
    Outline.Line line = chosen();
    while (line != null && line.entry().thread() == null) {
      line = line.parent();
    }
    return line == null ? null : line.entry().thread();
  }

  private void zoomBinary() {
    if (!zoom.undo(Zoom.Kind.BINARY)) {
      Outline.Line line = chosen();
      Binary binary = line == null ? null : line.entry().binary();
      if (binary == null) {
        throw new Failure("this line is in no one binary");
      }
      zoom.intoBinaries(binary.shortName(), Set.of(binary.shortName()));
    }
  }

  private void zoomKernel() {
    if (!zoom.undo(Zoom.Kind.BINARY)) {
      Set<String> kernel = new HashSet<>(Set.of("[kernel.kallsyms]"));
      for (Binary binary : table.profile().aggregate().frames().binaries().all()) {
        if (binary.kind().isKernel()) {
          kernel.add(binary.name());
        }
      }
      zoom.intoBinaries("the kernel", kernel);
    }
  }

  private boolean fold(String key, Outline.Line line) {
    boolean isOpen = isOpen(cursor) || line.follows();
    switch (key) {
      case "+" -> outline.setOpen(line, !isOpen);
      case "Right" -> outline.setOpen(line, true);
      case "Left", "-" ->
          outline.setOpen(isOpen || line.parent() == null ? line : line.parent(), false);
      case "e" -> {
        if (isOpen) {
          outline.setOpen(line, false);
        } else {
          outline.openAll(line);
        }
      }
      case "E" -> outline.setAllOpen(true);
      case "C" -> outline.setAllOpen(false);
      default -> {
        return false;
      }
    }
    unfold();
    return true;
  }

  /** The keys that open another pane. */
  private boolean follow(String key, HistogramEntry entry) {
    switch (key) {
      case "a" -> browser.open(new AnnotationPane(browser, functionOf(entry)));
      case "c" -> browser.open(new CallsPane(browser, functionOf(entry)));
      case "Enter", "m" -> browser.open(new MenuPane(browser, detail(), choices(entry)));
      default -> {
        return false;
      }
    }
    return true;
  }

  private ChosenFunction functionOf(HistogramEntry entry) {
    if (entry.function() == HistogramEntry.NO_FUNCTION) {
      throw new Failure("this line is no function; open it with +, and choose one");
    }
    Functions functions = table.profile().names().functions();
    return new ChosenFunction(
        functions.name(entry.function()),
        functions.binaryName(entry.function()),
        table.histogram().metrics().stream().map(Metric::index).toList(),
        zoom.narrowed(options.filter()).tasks());
  }

  private List<MenuPane.Choice> choices(HistogramEntry entry) {
    List<MenuPane.Choice> choices = new ArrayList<>();
    if (entry.function() != HistogramEntry.NO_FUNCTION) {
      choices.add(new MenuPane.Choice("a", "Annotate it"));
      choices.add(new MenuPane.Choice("c", "Show its callers and callees"));
    }
    if (!entry.children().get().isEmpty()) {
      choices.add(new MenuPane.Choice("e", isOpen(cursor) ? "Collapse it" : "Expand all of it"));
    }
    HistogramEntry.Threads threads = threads();
    if (zoom.has(Zoom.Kind.THREAD)) {
      choices.add(new MenuPane.Choice("t", "Zoom out of the thread"));
    } else if (threads != null) {
      choices.add(new MenuPane.Choice("t", "Zoom into the thread " + threads.name()));
    }
    Binary binary = entry.binary();
    if (zoom.has(Zoom.Kind.BINARY)) {
      choices.add(new MenuPane.Choice("d", "Zoom out of the binary"));
    } else if (binary != null) {
      choices.add(new MenuPane.Choice("d", "Zoom into " + binary.shortName()));
    }
    choices.add(new MenuPane.Choice("w", "Say how stacks end, and why some are cut"));
    return choices;
  }
}
