package dev.unspool.view.browser;

import dev.unspool.base.Text;
import dev.unspool.view.Output;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/** Catches what a view prints, as lines. */
final class PrintedLines {
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final List<String> lines = new ArrayList<>();

  /** Names that are printed to it are made harmless, so its only escapes are the view's colours. */
  final Output out = new Output(bytes, true);

  /** Those that are complete. */
  List<String> lines() {
    out.flush();
    String text = Text.decode(bytes.toByteArray());
    int end = text.lastIndexOf('\n') + 1;
    text.substring(0, end).lines().forEach(lines::add);
    bytes.reset();
    out.text(text.substring(end));
    return lines;
  }
}
