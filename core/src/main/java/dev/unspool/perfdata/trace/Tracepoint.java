package dev.unspool.perfdata.trace;

import dev.unspool.base.Malformed;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A tracepoint's {@code format} file: its fields, and how the kernel would print them. */
public final class Tracepoint {
  private static final String PRINT = "\nprint fmt: ";

  private final TracingData data;
  private final Map<String, Slot> slots = new LinkedHashMap<>();
  private final String name;
  private final long id;
  private @Nullable String unparsed;
  private @Nullable PrintFormat format;

  Tracepoint(String system, String text, TracingData data) {
    this.data = data;
    int print = text.indexOf(PRINT);
    String layout = print < 0 ? text : text.substring(0, print);
    unparsed = print < 0 ? null : text.substring(print + PRINT.length());
    name = system + ":" + after("name: ", layout + "\n", '\n');
    id = Tokens.number(after("\nID: ", layout + "\n", '\n'));
    for (String line : layout.split("\n", -1)) {
      if (line.strip().startsWith("field")) {
        Slot slot = Slot.parse(line, data);
        slots.put(slot.name(), slot);
      }
    }
  }

  /** What stands between a label and the next {@code end}. */
  static String after(String label, String text, char end) {
    int start = text.indexOf(label);
    int stop = start < 0 ? -1 : text.indexOf(end, start + label.length());
    if (stop < 0) {
      throw new Malformed("a tracepoint's format has no " + label.strip());
    }
    return text.substring(start + label.length(), stop).strip();
  }

  /** As in {@code sched:sched_switch}. */
  public String name() {
    return name;
  }

  long id() {
    return id;
  }

  /** Where a field lies in a sample's raw bytes, or -1 if it has none of that name. */
  public int offsetOf(String field) {
    Slot slot = slots.get(field);
    return slot == null ? -1 : slot.offset();
  }

  /** Its own fields, without those that every tracepoint has. */
  public List<String> fieldNames() {
    List<String> names = new ArrayList<>();
    for (Slot slot : slots.values()) {
      if (!slot.isCommon()) {
        names.add(slot.name());
      }
    }
    return names;
  }

  /**
   * The field that {@code FIELD}, {@code EVENT.FIELD} or {@code SYSTEM:EVENT.FIELD} names, if any.
   */
  public @Nullable String fieldNamed(String wanted) {
    int dot = wanted.lastIndexOf('.');
    String event = dot < 0 ? name : wanted.substring(0, dot);
    String field = wanted.substring(dot + 1);
    return (name.equals(event) || name.endsWith(":" + event)) && slots.containsKey(field)
        ? field
        : null;
  }

  /**
   * Appends one field's value. Where the kernel prints a number as {@code field=TEXT}, such as a
   * task's state, it is that text.
   */
  public void printField(String field, ByteBuffer raw, CodeNames code, StringBuilder out) {
    Slot slot = Objects.requireNonNull(slots.get(field));
    StringBuilder all = new StringBuilder(" ");
    print(raw, code, all);
    int at = slot.isText() ? -1 : all.append(' ').indexOf(" " + field + "=");
    if (at < 0) {
      printPlainly(field, raw, out);
    } else {
      int start = at + field.length() + 2;
      out.append(all, start, all.indexOf(" ", start));
    }
  }

  /** Appends one field's value by its type alone. */
  public void printPlainly(String field, ByteBuffer raw, StringBuilder out) {
    Slot slot = Objects.requireNonNull(slots.get(field));
    if (slot.fits(raw)) {
      slot.plain(raw, out);
    }
  }

  /**
   * Appends a sample's fields, one byte in each character. Where the kernel's way to print them is
   * beyond us or does not fit the sample, they come as {@code name=value}.
   */
  public void print(ByteBuffer raw, CodeNames code, StringBuilder out) {
    int start = out.length();
    try {
      parseOnce();
      if (format != null) {
        format.print(raw, code, out);
        return;
      }
    } catch (Malformed _) {
      out.setLength(start);
    }
    printPlainly(raw, out);
  }

  /** Appends all fields as {@code name=value}. */
  public void printPlainly(ByteBuffer raw, StringBuilder out) {
    int start = out.length();
    for (Slot slot : slots.values()) {
      if (!slot.isCommon() && slot.fits(raw)) {
        out.append(out.length() > start ? " " : "").append(slot.name()).append('=');
        slot.plain(raw, out);
      }
    }
  }

  private void parseOnce() {
    String source = unparsed;
    unparsed = null;
    if (source != null) {
      format = new PrintFormat(new TermParser(source, slots).arguments(), data);
    }
  }
}
