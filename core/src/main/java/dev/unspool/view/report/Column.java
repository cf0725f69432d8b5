package dev.unspool.view.report;

import dev.unspool.base.Failure;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** A column of a table: a {@link SortKey}, and for a tracepoint's field its name. */
final class Column {
  final SortKey key;
  final SortKey.Kind kind;
  final String heading;

  /** As the user names it. */
  final String label;

  Column(SortKey key) {
    this(key, key.label(), key.heading);
  }

  private Column(SortKey key, String label, String heading) {
    this.key = key;
    this.label = label;
    this.heading = heading;
    kind = key.kind;
  }

  /** The columns in a list such as {@code comm,dso}. {@code option} is for messages. */
  static List<Column> parse(String option, String list) {
    List<Column> columns = new ArrayList<>();
    for (String word : list.replace(' ', ',').split(",", -1)) {
      if (!word.isEmpty()) {
        SortKey key = SortKey.named(word.toLowerCase(Locale.ROOT));
        String field = word.substring(word.lastIndexOf('.') + 1);
        columns.add(key != null ? new Column(key) : new Column(SortKey.FIELD, word, field));
      }
    }
    if (columns.isEmpty()) {
      throw new Failure(option + " names no key");
    }
    return columns;
  }

  boolean isWeight() {
    return key.isWeight();
  }

  boolean isSymbol() {
    return key.isSymbol();
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Column column && label.equals(column.label);
  }

  @Override
  public int hashCode() {
    return label.hashCode();
  }
}
