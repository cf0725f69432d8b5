package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.util.ArrayList;
import java.util.List;

/**
 * Events that were counted together: an entry of {@link Feature#GROUPS}.
 *
 * @param name mostly empty
 * @param members the leader first
 */
public record EventGroup(String name, List<Event> members) {
  public static final String UNNAMED = "{anon_group}";

  /** Those before any damage. The events of the others then stand alone, and nothing is lost. */
  public static List<EventGroup> read(Header header) {
    List<Event> events = header.events().all();
    List<EventGroup> groups = new ArrayList<>();
    Cursor in = header.feature(Feature.GROUPS);
    try {
      for (long left = in == null ? 0 : in.u32(); in != null && left > 0; left--) {
        String name = Header.string(in);
        long leader = in.u32();
        long end = leader + in.u32();
        if (leader < end && end <= events.size()) {
          List<Event> members = List.copyOf(events.subList((int) leader, (int) end));
          groups.add(new EventGroup(name.equals(UNNAMED) ? "" : name, members));
        }
      }
      return groups;
    } catch (Malformed damaged) {
      return groups;
    }
  }

  /** The index of its first event. */
  public int leader() {
    return members.getFirst().index();
  }
}
