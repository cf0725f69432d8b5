package dev.unspool.trim;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Features;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.Payload;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Carries over what a recording says about itself, as far as it holds for the result. */
final class KeptFeatures {
  /** perf 6.1 refuses a pipe with a higher one. */
  private static final int LAST_IN_PIPE = Feature.PMU_CAPABILITIES;

  private final Header header;
  private final KeptEvents events;

  /** In the layout of {@link Feature#BUILD_ID}, which is that of a pipe's records. */
  private final Payload buildIds;

  KeptFeatures(Header header, KeptEvents events) {
    this.header = header;
    this.events = events;
    buildIds = new Payload(header.order());
    Cursor section = header.feature(Feature.BUILD_ID);
    try {
      while (section != null && section.hasRemaining()) {
        int misc = section.skip(4).u16();
        addBuildId(misc, section.take(section.u16() - RawRecord.HEADER_SIZE));
      }
    } catch (Malformed _) {
      // The reader has warned of it, and has taken the same entries.
    }
  }

  void addBuildId(int misc, Cursor body) {
    buildIds.record(RecordType.BUILD_ID, misc, new Payload().bytes(body.copy(body.remaining())));
  }

  /** The records in which a pipe brings the build ids that are known so far. */
  ByteBuffer buildIdRecords() {
    return ByteBuffer.wrap(buildIds.toBytes()).order(header.order());
  }

  /** To be called when the input has been read, since a pipe may bring features late. */
  Features ofFile() {
    Features features = new Features();
    for (int id = 0; id < Feature.COUNT; id++) {
      Payload payload = payloadOf(id);
      if (payload != null) {
        features.put(id, payload);
      }
    }
    if (buildIds.size() > 0) {
      features.put(Feature.BUILD_ID, buildIds);
    }
    features.put(Feature.EVENT_COSTS, EventCost.write(events.costs(), header.order()));
    return features;
  }

  /** {@code losses} hears of those for which a pipe has no place. */
  Features ofPipe(Consumer<String> losses) {
    Features features = new Features();
    for (int id = 0; id < Feature.COUNT; id++) {
      Payload payload = payloadOf(id);
      if (payload != null && id <= LAST_IN_PIPE && Features.fitsPipe(id, payload.size())) {
        features.put(id, payload);
      } else if (payload != null) {
        String what = id == Feature.PERF_MAPS ? "the names of generated code" : "feature " + id;
        losses.accept(what + ", for which a pipe has no place");
      }
    }
    return features;
  }

  /** Null for one that is absent, or is made anew, or is not to be kept. */
  private @Nullable Payload payloadOf(int id) {
    return switch (id) {
      case Feature.BUILD_ID, Feature.EVENT_DESCRIPTIONS, Feature.EVENT_COSTS -> null;
      case Feature.DIRECTORY_FORMAT, Feature.COMPRESSED, Feature.AUXTRACE -> null;
      case Feature.SIMPLEPERF_UNWINDING, Feature.SIMPLEPERF_UNWINDING_FILES -> null;
      case Feature.SIMPLEPERF_META -> events.keepsAll() ? copyOf(id) : null; // it lists the events
      case Feature.GROUPS -> events.keepsAll() ? copyOf(id) : events.groups();
      default -> copyOf(id);
    };
  }

  private @Nullable Payload copyOf(int id) {
    Cursor in = header.feature(id);
    return in == null ? null : new Payload().bytes(in.copy(in.remaining()));
  }
}
