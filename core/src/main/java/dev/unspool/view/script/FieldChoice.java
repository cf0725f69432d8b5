package dev.unspool.view.script;

import static dev.unspool.view.script.Field.COMM;
import static dev.unspool.view.script.Field.CPU;
import static dev.unspool.view.script.Field.DSO;
import static dev.unspool.view.script.Field.EVENT;
import static dev.unspool.view.script.Field.IP;
import static dev.unspool.view.script.Field.PERIOD;
import static dev.unspool.view.script.Field.SYM;
import static dev.unspool.view.script.Field.SYMOFF;
import static dev.unspool.view.script.Field.TID;
import static dev.unspool.view.script.Field.TIME;
import static dev.unspool.view.script.Field.TRACE;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;

/** The {@code -F} options of a command line, and the fields that they give each event. */
public final class FieldChoice {
  private static final List<String> TYPES = List.of("hw", "sw", "trace", "cache", "raw", "break");
  private static final int EVERY_TYPE = -1;

  /** One option: a list that replaces the fields, or else changes to them. */
  private record Choice(int type, boolean replaces, Set<Field> added, Set<Field> removed) {}

  private final List<Choice> choices = new ArrayList<>();

  /**
   * Each option is {@code [TYPE:]FIELD,...}, where a field may have a plus or a minus before it.
   */
  public FieldChoice(List<String> options) {
    for (String option : options) {
      choices.add(parse(option));
    }
  }

  private static Choice parse(String option) {
    int colon = option.indexOf(':');
    int type = colon < 0 ? EVERY_TYPE : TYPES.indexOf(option.substring(0, colon));
    if (colon >= 0 && type < 0) {
      throw new Failure("-F " + option + ": the event type must be hw, sw, trace, raw or break");
    }
    String list = option.substring(colon + 1);
    boolean replaces = !isChange(list);
    Set<Field> added = EnumSet.noneOf(Field.class);
    Set<Field> removed = EnumSet.noneOf(Field.class);
    for (String word : list.isEmpty() ? new String[0] : list.split(",", -1)) {
      if (isChange(word) == replaces) {
        throw new Failure("-F " + option + ": a list of fields cannot be mixed with + and -");
      }
      (word.startsWith("-") ? removed : added).add(named(replaces ? word : word.substring(1)));
    }
    return new Choice(type, replaces, added, removed);
  }

  private static boolean isChange(String word) {
    return word.startsWith("+") || word.startsWith("-");
  }

  private static Field named(String label) {
    StringJoiner known = new StringJoiner(",");
    for (Field field : Field.values()) {
      if (field.label().equals(label)) {
        return field;
      }
      known.add(field.label());
    }
    throw new Failure("-F: the field '" + label + "' is not supported; the fields are " + known);
  }

  /** Leaves out a default field that the event lacks, and refuses one that the user asked for. */
  Set<Field> fieldsOf(Event event, List<Event> all, boolean showsStacks) {
    int type = typeOf(event);
    Set<Field> fields = EnumSet.of(COMM, TID, CPU, TIME, EVENT);
    fields.add(type == Event.TRACEPOINT ? TRACE : PERIOD);
    if (type != Event.TRACEPOINT || (showsStacks && event.hasStacks())) {
      fields.addAll(EnumSet.of(IP, SYM, SYMOFF, DSO));
    }
    if (type == Event.RAW) { // on x86 the type of the events that `perf mem` records
      fields.addAll(EnumSet.range(Field.ADDR, Field.INS_LAT));
      fields.addAll(EnumSet.range(Field.PHYS_ADDR, Field.CODE_PAGE_SIZE));
    }
    Set<Field> demanded = EnumSet.noneOf(Field.class);
    for (Choice choice : choices) {
      if (choice.type() == EVERY_TYPE || choice.type() == type) {
        if (choice.replaces()) {
          fields.clear();
        }
        fields.addAll(choice.added());
        fields.removeAll(choice.removed());
        demanded.addAll(choice.added());
      }
    }
    if (fields.contains(Field.DSOFF)) {
      fields.add(DSO);
    }
    for (Field field : Field.values()) {
      if (field.needs != 0 && !event.has(field.needs) && fields.remove(field)) {
        if (demanded.contains(field) && noneHas(all, field)) {
          // perf2bolt looks for these very words.
          throw new Failure(
              ("Samples for '" + event.name() + "' event do not have " + field.needsName)
                  + (" attribute set. Cannot print '" + field.label() + "' field."));
        }
      }
    }
    return fields;
  }

  private static boolean noneHas(List<Event> events, Field field) {
    for (Event event : events) {
      if (event.has(field.needs)) {
        return false;
      }
    }
    return true;
  }

  private static int typeOf(Event event) {
    long type = event.attr().get(Attr.Field.TYPE);
    return type == Event.CACHE || type > Event.BREAKPOINT ? Event.HARDWARE : (int) type;
  }
}
