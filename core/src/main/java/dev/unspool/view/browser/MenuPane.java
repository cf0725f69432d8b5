package dev.unspool.view.browser;

import java.util.List;
import org.jline.utils.AttributedString;

/** Offers the keys that apply to a line of the pane below it. */
final class MenuPane extends Pane {
  record Choice(String key, String text) {}

  private final String title;
  private final List<Choice> choices;

  MenuPane(Browser browser, String title, List<Choice> choices) {
    super(browser);
    this.title = title;
    this.choices = choices;
  }

  @Override
  void update(int width) {}

  @Override
  String title() {
    return title;
  }

  @Override
  int size() {
    return choices.size();
  }

  @Override
  AttributedString line(int index, int width) {
    return new Ink()
        .spaces(2)
        .bold(choices.get(index).key())
        .spaces(2)
        .text(choices.get(index).text())
        .done();
  }

  @Override
  String hints() {
    return "Enter choose  Esc back";
  }

  @Override
  boolean holdsProfile() {
    return true;
  }

  @Override
  boolean press(String key) {
    String chosen = key.equals("Enter") || key.equals("Right") ? choices.get(cursor).key() : key;
    if (choices.stream().noneMatch(choice -> choice.key().equals(chosen))) {
      return false;
    }
    browser.close();
    browser.press(chosen);
    return true;
  }
}
