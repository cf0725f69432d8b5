package dev.unspool.view.stacks;

import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.perfdata.Event;
import dev.unspool.profile.StackHealth;
import dev.unspool.profile.StackHealth.Tally;
import dev.unspool.unwind.End;
import dev.unspool.unwind.Origin;
import dev.unspool.view.Output;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;

/** The health of a recording's stacks, for programs. docs/stacks.md describes the members. */
public final class StacksJson {
  private StacksJson() {}

  public static void print(List<Event> events, StackHealth health, List<Place> places, Output out) {
    StringJoiner eventList = list();
    for (Event event : events) {
      eventList.add(
          "{\"name\": " + quoted(event.name()) + ", " + members(health.of(event), ", ") + "}");
    }
    StringJoiner placeList = list();
    for (Place place : places) {
      placeList.add(object(place));
    }
    out.line("{\n  " + members(health.total(), ",\n  ") + ",");
    out.line("  \"events\": " + eventList + ",").line("  \"places\": " + placeList + "\n}");
  }

  private static StringJoiner list() {
    return new StringJoiner(",\n    ", "[\n    ", "\n  ]").setEmptyValue("[]");
  }

  private static String members(Tally tally, String separator) {
    StringJoiner ends = new StringJoiner(", ", "\"ends\": {", "}");
    for (End end : End.values()) {
      addCount(ends, end.label(), tally.stacks(end));
    }
    StringJoiner origins = new StringJoiner(", ", "\"origins\": {", "}");
    for (Origin origin : Origin.values()) {
      addCount(origins, origin.label(), tally.frames(origin));
    }
    return "\"samples\": " + tally.samples() + separator + ends + separator + origins;
  }

  private static void addCount(StringJoiner counts, String name, long count) {
    if (count > 0) {
      counts.add(quoted(name) + ": " + count);
    }
  }

  private static String object(Place place) {
    Binary binary = place.location().binary();
    BuildId id = binary.buildId();
    return new StringJoiner(", ", "{", "}")
        .add("\"end\": " + quoted(place.end().label()))
        .add("\"samples\": " + place.stacks())
        .add("\"binary\": " + quoted(binary.name()))
        .add("\"build_id\": " + (id == null ? "null" : quoted(id.hex())))
        .add("\"function\": " + quoted(place.location().function()))
        .add("\"address\": " + quoted("0x" + Long.toHexString(place.location().address())))
        .add("\"cause\": " + quoted("They " + place.cause() + "."))
        .add("\"remedy\": " + quoted(place.remedy()))
        .toString();
  }

  /** All in ASCII, so that it is valid whatever bytes a name has, and harmless on a terminal. */
  private static String quoted(String text) {
    StringBuilder json = new StringBuilder("\"");
    for (int i = 0; i < text.length(); i++) {
      char unit = text.charAt(i);
      if (unit < ' ' || unit > '~') {
        json.append("\\u").append(HexFormat.of().toHexDigits(unit));
      } else {
        json.append(unit == '"' || unit == '\\' ? "\\" : "").append(unit);
      }
    }
    return json.append('"').toString();
  }
}
