package dev.unspool.view.browser;

import java.util.ArrayList;
import java.util.List;
import org.jline.utils.AttributedString;

/** A page of text, whose long lines are folded at spaces. */
final class TextPane extends Pane {
  private static final int LEAST_ROOM = 10;

  private final String title;
  private final List<String> text;
  private final List<String> folded = new ArrayList<>();

  TextPane(Browser browser, String title, List<String> text) {
    super(browser);
    this.title = title;
    this.text = text;
  }

  @Override
  void update(int width) {
    folded.clear();
    for (String line : text) {
      String rest = line.stripLeading();
      String indent = line.substring(0, line.length() - rest.length());
      int room = Math.max(LEAST_ROOM, width - indent.length());
      while (rest.length() > room) {
        int space = rest.lastIndexOf(' ', room);
        int end = space > 0 ? space : room;
        folded.add(indent + rest.substring(0, end));
        rest = rest.substring(end).stripLeading();
      }
      folded.add(indent + rest);
    }
  }

  @Override
  String title() {
    return title;
  }

  @Override
  int size() {
    return folded.size();
  }

  @Override
  AttributedString line(int index, int width) {
    return new Ink().text(folded.get(index)).done();
  }

  @Override
  boolean hasCursor() {
    return false;
  }

  @Override
  String hints() {
    return "Space more  Esc back";
  }

  @Override
  boolean press(String key) {
    return false;
  }
}
