package dev.unspool.trim;

import dev.unspool.perfdata.Event;
import java.util.List;

/**
 * What a recording is to lose.
 *
 * @param events those that stay, in the recording's order
 * @param dropsTraces without this a recording with a hardware trace is refused
 * @param compression zstd's level, or 0 for none
 */
public record TrimSettings(
    List<Depths> events, Keeping keeping, boolean dropsTraces, int compression) {
  /** The most frames and branches in a sample of an event. 0 sets no limit. */
  public record Depths(Event event, int frames, int branches) {}

  /** What stays of the program's own data. */
  public enum Keeping {
    NOTHING,
    REGISTERS,
    REGISTERS_AND_STACKS
  }
}
