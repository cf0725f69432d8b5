package dev.unspool.view.flame;

import dev.unspool.base.Figures;
import dev.unspool.base.Text;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.view.Output;
import java.io.OutputStream;

/** The flame graph of one event as a still SVG picture, without any script. */
public final class Picture {
  private static final int WIDTH = 1200;
  private static final int MARGIN = 12;
  private static final int SPAN = WIDTH - 2 * MARGIN;
  private static final int TOP = 58;
  private static final int BOTTOM = 40;
  private static final int ROW = 18;
  private static final int MAX_ROWS = 250;
  private static final int PADDING = 4;

  /** Of the monospace font, since a picture cannot measure its text. */
  private static final double LETTER_WIDTH = 6.65;

  private static final String HEAD =
      """
      <style>
      text { font: 11px ui-monospace, Menlo, Consolas, "DejaVu Sans Mono", monospace; fill: #24190f }
      .title { font: 600 16px system-ui, sans-serif }
      .note { font: 12px system-ui, sans-serif; fill: #666059 }
      .user { fill: #f6a35c } .inlined { fill: #fbe3ad } .kernel { fill: #7db4ee }
      .kernel.inlined { fill: #c5defa } .jit { fill: #3fae94 } .jit.inlined { fill: #b1e5d5 }
      .none { fill: #dcd9d4 } .inferred { fill: url(#hatch) }
      </style>
      <pattern id="hatch" width="5" height="5" patternUnits="userSpaceOnUse" patternTransform="rotate(45)">
      <rect width="2" height="5" fill="#fff" opacity=".6"/></pattern>
      <rect width="100%" height="100%" fill="#fff"/>
      """;

  private final FlameSites sites = new FlameSites(null);
  private final Output out;
  private final Metric metric;
  private final Box root;
  private final long lost;
  private long samples;

  public Picture(Aggregate aggregate, Metric metric, Names names, OutputStream sink) {
    this.metric = metric;
    out = new Output(sink, false);
    lost = aggregate.lostSamples();
    Profile profile = aggregate.profile();
    Tree tree = new Tree(sites);
    Functions functions = names.functions();
    int[] nodes =
        tree.add(
            profile,
            names,
            function ->
                FlameSites.Caption.of(functions.briefName(function), functions.binary(function)));
    long[] totals = new long[tree.size()];
    for (int row = 0; row < nodes.length; row++) {
      if (profile.labels(row).metric().equals(metric)) {
        totals[nodes[row]] += profile.period(row);
        samples += profile.samples(row);
      }
    }
    for (int node = tree.size() - 1; node > Tree.ROOT; node--) {
      totals[tree.caller(node)] += totals[node];
    }
    root = Box.of(tree, sites, totals, totals[Tree.ROOT] / (2 * SPAN) + 1);
  }

  public void write(String title) {
    int needed = rowsOf(root, 1);
    int rows = Math.min(needed, MAX_ROWS);
    int height = TOP + rows * ROW + BOTTOM;
    out.text(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"" + WIDTH + "\" height=\"" + height);
    out.line("\" viewBox=\"0 0 " + WIDTH + " " + height + "\">").text(HEAD);
    text("title", MARGIN, 26, title);
    String cut = needed > rows ? "; only the outer " + MAX_ROWS + " levels are drawn" : "";
    String loss = lost == 0 ? "" : "; " + Figures.count(lost) + " more samples were lost";
    String total = Figures.count(samples) + " samples of " + metric.name();
    text("note", MARGIN, 45, total + ", " + amount(root.weight) + loss + cut);
    draw(root, 0, 0);
    drawLegend(height - 26);
    out.line("</svg>").flush();
  }

  private static int rowsOf(Box box, int row) {
    int rows = row;
    for (int i = 0; row <= MAX_ROWS && i < box.callees.size(); i++) {
      rows = Math.max(rows, rowsOf(box.callees.get(i), row + 1));
    }
    return rows;
  }

  private void draw(Box box, long start, int row) {
    double scale = (double) SPAN / Math.max(1, root.weight);
    double x = MARGIN + start * scale;
    double width = box.weight * scale - Math.min(1, box.weight * scale / 4);
    int y = TOP + row * ROW;
    FlameSites.Caption function = sites.function(box.site);
    out.text("<g><title>").text(escaped(function.name() + " (" + amount(box.weight)));
    out.text(", " + Figures.percent(box.weight, root.weight) + ")</title>");
    rectangle(
        classOf(function.kind()) + (sites.isInlined(box.site) ? " inlined" : ""), x, y, width);
    if (box.inferredWeight > 0) {
      rectangle("inferred", x, y, width * box.inferredWeight / box.weight);
    }
    String label = fitted(function.name(), (int) ((width - 2 * PADDING) / LETTER_WIDTH));
    if (!label.isEmpty()) {
      text("name", x + PADDING, y + 12, label);
    }
    out.line("</g>").spill();
    long next = start;
    for (int i = 0; row + 1 < MAX_ROWS && i < box.callees.size(); i++) {
      draw(box.callees.get(i), next, row + 1);
      next += box.callees.get(i).weight;
    }
  }

  private void drawLegend(int y) {
    int x = MARGIN;
    for (String kind : new String[] {"user", "inlined", "kernel", "jit", "inferred"}) {
      if (kind.equals("inferred")) {
        rectangle("user", x, y, ROW);
      }
      rectangle(kind, x, y, ROW);
      text("note", x + ROW + 6, y + 13, kind.equals("jit") ? "JIT" : kind);
      x += 92;
    }
  }

  private void rectangle(String classes, double x, int y, double width) {
    out.text("<rect class=\"" + classes + "\" x=\"" + tenths(x) + "\" y=\"" + y);
    out.text("\" width=\"" + tenths(width) + "\" height=\"" + (ROW - 1) + "\" rx=\"2\"/>");
  }

  private void text(String classes, double x, int y, String text) {
    out.text("<text class=\"" + classes + "\" x=\"" + tenths(x) + "\" y=\"" + y + "\">");
    out.text(escaped(text)).text("</text>");
  }

  private String amount(long weight) {
    if (!metric.isTime()) {
      return Figures.count(weight)
          + (metric.unit().equals(Metric.COUNT) ? "" : " " + metric.unit());
    }
    return weight >= 1e9 ? Figures.seconds(weight) : tenths(weight / 1e6) + " ms";
  }

  private static String classOf(FlameSites.Kind kind) {
    return switch (kind) {
      case USER -> "user";
      case KERNEL -> "kernel";
      case JIT -> "jit";
      case NO_CODE -> "none";
    };
  }

  private static String fitted(String name, int room) {
    String shown = Text.printable(name);
    // The last name of folded code must not stand alone.
    boolean isFolded = name.contains(Demangler.FOLDED);
    for (int scope; !isFolded && shown.length() > room && (scope = endOfScope(shown)) >= 0; ) {
      shown = shown.substring(scope + 2);
    }
    if (shown.codePointCount(0, shown.length()) <= room) {
      return shown;
    }
    return room < 3 ? "" : shown.substring(0, shown.offsetByCodePoints(0, room - 1)) + "…";
  }

  /** Where the first {@code ::} outside all brackets is, or -1. */
  private static int endOfScope(String name) {
    int depth = 0;
    for (int at = 0; at < name.length(); at++) {
      if ("<([{".indexOf(name.charAt(at)) >= 0) {
        depth++;
      } else if (">)]}".indexOf(name.charAt(at)) >= 0 && !name.startsWith("->", at - 1)) {
        depth--;
      } else if (depth == 0 && name.startsWith("::", at)) {
        return at;
      }
    }
    return -1;
  }

  /** XML has no way to spell control characters and the two last of the basic plane. */
  private static String escaped(String text) {
    String legal = Text.printable(text).replace('\ufffe', '\ufffd').replace('\uffff', '\ufffd');
    return legal.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
  }

  private static String tenths(double number) {
    long tenths = Math.round(10 * number);
    return tenths / 10 + "." + tenths % 10;
  }
}
