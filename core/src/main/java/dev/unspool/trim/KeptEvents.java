package dev.unspool.trim;

import dev.unspool.base.Failure;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Attr.Field;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.EventCost;
import dev.unspool.perfdata.EventGroup;
import dev.unspool.perfdata.Events;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.Payload;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.pipeline.Sample;
import dev.unspool.record.store.SampleEncoder;
import dev.unspool.stack.End;
import dev.unspool.trim.TrimSettings.Depths;
import dev.unspool.trim.TrimSettings.Keeping;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events of the result, and the samples that have been stored for each. */
final class KeptEvents {
  private static final long READ_GROUP = 8;

  /** These ask for the records of mappings, threads and so on, which outlive their event. */
  private static final List<Field> TRACKING =
      List.of(
          Field.MMAP,
          Field.MMAP2,
          Field.MMAP_DATA,
          Field.BUILD_ID,
          Field.COMM,
          Field.COMM_EXEC,
          Field.TASK,
          Field.CONTEXT_SWITCH,
          Field.NAMESPACES,
          Field.KSYMBOL,
          Field.BPF_EVENT,
          Field.CGROUP,
          Field.TEXT_POKE);

  private final Header header;
  private final TrimSettings cuts;
  private final Events stored = new Events();
  private final List<SampleEncoder> encoders = new ArrayList<>();

  /** For each event of the input, its place in the result or -1. */
  private final int[] places;

  private final long[] samples;
  private final long[] bytesRead;
  private final long[] bytesWritten;

  KeptEvents(Header header, TrimSettings cuts) {
    this.header = header;
    this.cuts = cuts;
    places = new int[header.events().all().size()];
    Arrays.fill(places, -1);
    int count = cuts.events().size();
    for (int place = 0; place < count; place++) {
      places[cuts.events().get(place).event().index()] = place;
    }
    refuseSplitReadings();
    List<Attr> attrs = new ArrayList<>();
    int size = Attr.PORTABLE_SIZE;
    for (Depths kept : cuts.events()) {
      attrs.add(attrs.isEmpty() ? asHeir(attrOf(kept)) : attrOf(kept));
      size = Math.max(size, attrs.getLast().usedSize());
    }
    for (Depths kept : cuts.events()) {
      Attr attr = attrs.get(encoders.size()).resized(size);
      stored.add(attr, kept.event().ids()).rename(kept.event().name());
      encoders.add(new SampleEncoder(kept.event(), attr, kept.branches()));
    }
    samples = new long[count];
    bytesRead = new long[count];
    bytesWritten = new long[count];
  }

  private void refuseSplitReadings() {
    for (EventGroup group : EventGroup.read(header)) {
      Event leader = group.members().getFirst();
      boolean isRead =
          leader.has(SampleType.READ) && (leader.attr().get(Field.READ_FORMAT) & READ_GROUP) != 0;
      for (Event member : group.members()) {
        if (isRead && keeps(member) != keeps(leader)) {
          throw new Failure(
              ("'" + member.name() + "' is read with the samples of '" + leader.name() + "'")
                  + "; keep or drop their whole group");
        }
      }
    }
  }

  private Attr attrOf(Depths kept) {
    Event event = kept.event();
    Attr attr = event.attr().with(Field.SAMPLE_MAX_STACK, kept.frames());
    attr = attr.with(Field.DEFER_CALLCHAIN, 0).with(Field.DEFER_OUTPUT, 0); // they come merged
    attr = attr.with(Field.AUX_SAMPLE_SIZE, 0);
    long fields = attr.get(Field.SAMPLE_TYPE) & ~SampleType.AUX;
    if (cuts.keeping() != Keeping.REGISTERS_AND_STACKS) {
      if (event.hasDumps()) {
        refuseUnknownArchitecture();
        fields |= SampleType.CALLCHAIN | SampleType.TRANSACTION;
        attr = attr.with(Field.EXCLUDE_CALLCHAIN_USER, 0);
      }
      fields &= ~SampleType.STACK_USER;
      attr = attr.with(Field.SAMPLE_STACK_USER, 0);
    }
    if (cuts.keeping() == Keeping.NOTHING) {
      fields &= ~(SampleType.REGS_USER | SampleType.REGS_INTR);
      attr = attr.with(Field.SAMPLE_REGS_USER, 0).with(Field.SAMPLE_REGS_INTR, 0);
    }
    return attr.with(Field.SAMPLE_TYPE, fields);
  }

  private void refuseUnknownArchitecture() {
    if (Pipeline.architectureOf(header) == null) {
      throw new Failure(
          ("the stack dumps of " + header.text(Feature.ARCH) + " cannot be unwound")
              + "; keep them with --keep-stacks, or drop their event");
    }
  }

  private Attr asHeir(Attr attr) {
    Attr heir = attr;
    for (Event event : header.events().all()) {
      for (Field field : TRACKING) {
        heir = !keeps(event) && event.attr().has(field) ? heir.with(field, 1) : heir;
      }
    }
    return heir;
  }

  List<Event> stored() {
    return stored.all();
  }

  boolean keeps(Event event) {
    if (event.index() >= places.length) {
      throw new Failure("the event '" + event.name() + "' is described only after other samples");
    }
    return places[event.index()] >= 0;
  }

  boolean keepsAll() {
    return encoders.size() == places.length;
  }

  /** Gives the reason why the stored stack ends. */
  End encode(Sample sample, ByteBuffer out) {
    int place = places[header.events().of(sample.record()).index()];
    int start = out.position();
    End end = encoders.get(place).encode(sample, out);
    samples[place]++;
    bytesRead[place] += sample.record().size();
    bytesWritten[place] += out.position() - start;
    return end;
  }

  /** The {@link Feature#GROUPS} section for the members that stay, or null if there is no group. */
  @Nullable Payload groups() {
    Payload groups = new Payload(header.order());
    int count = 0;
    for (EventGroup group : EventGroup.read(header)) {
      List<Event> members = new ArrayList<>(group.members());
      members.removeIf(member -> !keeps(member));
      if (members.size() > 1) {
        groups.string(group.name().isEmpty() ? EventGroup.UNNAMED : group.name());
        groups.u32(places[members.getFirst().index()]).u32(members.size());
        count++;
      }
    }
    return count == 0 ? null : new Payload(header.order()).u32(count).bytes(groups.toBytes());
  }

  /** perf stores samples as they were in the rings. unspool's recorder has noted their size. */
  List<EventCost> costs() {
    List<EventCost> noted = EventCost.read(header);
    List<EventCost> costs = new ArrayList<>();
    for (Depths kept : cuts.events()) {
      int place = costs.size();
      EventCost old = noted.isEmpty() ? null : noted.get(kept.event().index());
      costs.add(
          new EventCost(
              kept.frames(),
              kept.event().has(SampleType.BRANCH_STACK) ? kept.branches() : 0,
              old != null ? old.dumpSize() : (int) kept.event().attr().get(Field.SAMPLE_STACK_USER),
              samples[place],
              old != null ? old.ringBytes() : bytesRead[place],
              bytesWritten[place]));
    }
    return costs;
  }
}
