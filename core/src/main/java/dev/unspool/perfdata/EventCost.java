package dev.unspool.perfdata;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/**
 * What an event asked for and what that cost: an entry of {@link Feature#EVENT_COSTS}.
 *
 * @param depth the most frames, or 0 for no limit; {@code branchDepth} likewise
 * @param dumpSize the bytes of stack that the kernel copied for each sample
 * @param fileBytes before compression
 */
public record EventCost(
    int depth, int branchDepth, int dumpSize, long samples, long ringBytes, long fileBytes) {
  private static final int VERSION = 1;

  public static Payload write(List<EventCost> costs, ByteOrder order) {
    Payload out = new Payload(order).u32(VERSION).u32(costs.size());
    for (EventCost cost : costs) {
      out.u32(cost.depth).u32(cost.branchDepth).u64(cost.dumpSize);
      out.u64(cost.samples).u64(cost.ringBytes).u64(cost.fileBytes);
    }
    return out;
  }

  /** The most branches that an event asked for, or 0 if it set no limit. */
  public static int branchDepthOf(Event event, Header header) {
    List<EventCost> costs = read(header); // the attribute has no room for max-branches
    return costs.isEmpty() ? event.maxStack() : costs.get(event.index()).branchDepth();
  }

  /** One for each event, or none unless unspool wrote the recording into a file and finished it. */
  public static List<EventCost> read(Header header) {
    Cursor in = header.feature(Feature.EVENT_COSTS);
    List<EventCost> costs = new ArrayList<>();
    try {
      if (in != null && in.u32() == VERSION && in.u32() == header.events().all().size()) {
        while (costs.size() < header.events().all().size()) {
          costs.add(
              new EventCost(in.s32(), in.s32(), (int) in.u64(), in.u64(), in.u64(), in.u64()));
        }
      }
      return costs;
    } catch (Malformed cut) {
      return List.of();
    }
  }
}
