package dev.unspool.view.browser;

import dev.unspool.base.Failure;
import dev.unspool.profile.CallEdges;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.view.report.HistogramEntry;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;
import org.jspecify.annotations.Nullable;

/** One function between its callers and its callees. Enter moves on to one of those. */
final class CallsPane extends Pane {
  private static final int WIDTH = 9;

  /** A heading has no edge. */
  private record Line(String text, CallEdges.@Nullable Edge edge) {
    int function() {
      return edge == null ? CallEdges.NONE : edge.function();
    }
  }

  private final ArrayDeque<ChosenFunction> trail = new ArrayDeque<>();
  private final List<Line> lines = new ArrayList<>();
  private BrowsedProfile profile;
  private CallEdges edges;
  private long total;
  private int middle;

  CallsPane(Browser browser, ChosenFunction function) {
    super(browser);
    trail.add(function);
    profile = browser.profile();
    if (function.metricsIn(profile).stream().noneMatch(Metric::hasStacks)) {
      throw new Failure("these samples have no stacks; record with -g");
    }
    edges = new CallEdges(function.samplesIn(profile), profile.names().functions());
    list();
    centre(middle);
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // a new picture of a live profile is a new object
  void update(int width) {
    if (profile != browser.profile()) {
      profile = browser.profile();
      edges = new CallEdges(trail.getLast().samplesIn(profile), profile.names().functions());
      int fromMiddle = cursor - middle;
      list();
      cursor = Math.clamp(middle + fromMiddle, 0, lines.size() - 1);
    }
  }

  /** The heaviest callers and callees lie next to the function. */
  private void list() {
    int function = trail.getLast().numberIn(profile.names().functions());
    total = function == HistogramEntry.NO_FUNCTION ? 0 : edges.total(function);
    lines.clear();
    lines.add(new Line("called by", null));
    for (CallEdges.Edge edge :
        total == 0 ? List.<CallEdges.Edge>of() : edges.callers(function).reversed()) {
      lines.add(new Line("(no caller)", edge));
    }
    lines.add(new Line("", null));
    middle = lines.size();
    lines.add(new Line(trail.getLast().name(), new CallEdges.Edge(function, total)));
    lines.add(new Line("", null));
    lines.add(new Line("calls", null));
    for (CallEdges.Edge edge : total == 0 ? List.<CallEdges.Edge>of() : edges.callees(function)) {
      lines.add(new Line("(its own code)", edge));
    }
  }

  @Override
  String title() {
    return "Callers and callees of " + trail.getLast().name();
  }

  @Override
  AttributedString heading(int width) {
    return new Ink().right("Of all", WIDTH).right("Of it", WIDTH).text("  Function").done();
  }

  @Override
  int size() {
    return lines.size();
  }

  @Override
  AttributedString line(int index, int width) {
    Line line = lines.get(index);
    CallEdges.Edge edge = line.edge();
    if (edge == null) {
      return new Ink().spaces(2 * WIDTH + 2).bold(line.text()).done();
    }
    Ink ink =
        new Ink().share(edge.period(), edges.whole(), WIDTH).share(edge.period(), total, WIDTH);
    ink.spaces(index == middle ? 2 : 4);
    if (edge.function() == CallEdges.NONE) {
      return ink.text(line.text()).done();
    }
    Functions functions = profile.names().functions();
    String name = functions.name(edge.function());
    name = name.length() > width - ink.length() ? functions.briefName(edge.function()) : name;
    return (index == middle ? ink.bold(name) : ink.left(name, width - ink.length())).done();
  }

  @Override
  String detail() {
    int function = lines.get(cursor).function();
    Functions functions = profile.names().functions();
    return function == CallEdges.NONE
        ? ""
        : functions.name(function) + " in " + functions.binaryName(function);
  }

  @Override
  String hints() {
    return "Enter go there  a annotate  Esc back  ? keys  q table";
  }

  @Override
  boolean press(String key) {
    int function = lines.get(cursor).function();
    ChosenFunction chosen =
        function == CallEdges.NONE
            ? trail.getLast()
            : trail.getLast().other(profile.names().functions(), function);
    switch (key) {
      case "a" -> browser.open(new AnnotationPane(browser, chosen));
      case "Up", "Down" -> step(key.equals("Up") ? -1 : 1);
      case "Enter", "Right", "c" -> {
        if (!chosen.equals(trail.getLast())) {
          trail.add(chosen);
          list();
          centre(middle);
        }
      }
      case "Escape", "Left", "Backspace" -> {
        if (trail.size() == 1) {
          browser.close();
        } else {
          trail.removeLast();
          list();
          centre(middle);
        }
      }
      default -> {
        return false;
      }
    }
    return true;
  }

  /** Over the headings. */
  private void step(int direction) {
    for (int index = cursor + direction; index >= 0 && index < lines.size(); index += direction) {
      if (lines.get(index).edge() != null) {
        cursor = index;
        return;
      }
    }
    top += direction;
  }
}
