package dev.unspool.exchange.pprof;

import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Fingerprint;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.stack.Definition;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes frames as locations, with their functions and mappings. */
final class LocationWriter {
  /** Each file is given a stretch of its own, in which it lies from its first byte on. */
  private static final long FILE_SPAN = 1L << 40;

  /** Kernel code keeps its addresses, and has the upper half of them for a mapping. */
  private static final long KERNEL_START = Long.MIN_VALUE;

  private record Place(Binary binary, long address, List<SourceFrame> levels) {}

  private record Function(SourceFrame level, Binary binary, String name) {}

  private static final class Mapping {
    final int id;
    boolean isNamed = true;

    Mapping(int id) {
      this.id = id;
    }
  }

  private final ProtobufWriter profile;
  private final Strings strings;
  private final Names names;
  private final FrameTable frames;
  private final int[] idOfFrame;
  private final Map<Place, Integer> places = new HashMap<>();
  private final Map<Function, Integer> functions = new HashMap<>();
  private final Map<Binary, Mapping> mappings = new LinkedHashMap<>();
  private final ProtobufWriter entry = new ProtobufWriter();
  private final ProtobufWriter line = new ProtobufWriter();

  LocationWriter(ProtobufWriter profile, Strings strings, Names names) {
    this.profile = profile;
    this.strings = strings;
    this.names = names;
    frames = names.frames();
    idOfFrame = new int[frames.size()];
  }

  /** Frames that differ only in their origin have one location. */
  int idOf(int frame) {
    if (idOfFrame[frame] == 0) {
      List<SourceFrame> levels = frames.isNamed(frame) ? names.source(frame) : List.of();
      Place place = new Place(frames.binary(frame), frames.address(frame), levels);
      idOfFrame[frame] = places.computeIfAbsent(place, _ -> write(place, frame));
    }
    return idOfFrame[frame];
  }

  private int write(Place place, int frame) {
    int id = places.size() + 1;
    ProtobufWriter location = new ProtobufWriter().number(Schema.ID, id);
    if (place.binary().number() != Binaries.UNKNOWN) {
      Mapping mapping =
          mappings.computeIfAbsent(place.binary(), _ -> new Mapping(mappings.size() + 1));
      mapping.isNamed &= !place.levels().isEmpty();
      long base = place.binary().kind().isKernel() ? 0 : mapping.id * FILE_SPAN;
      location.number(Schema.LOCATION_MAPPING, mapping.id);
      location.number(Schema.LOCATION_ADDRESS, base + place.address());
    }
    int depth = place.levels().size();
    for (SourceFrame level : place.levels()) {
      int number = names.functions().of(frame)[--depth];
      String name = names.functions().isKnown(number) ? names.functions().name(number) : "";
      int function =
          functions.computeIfAbsent(
              new Function(level.at(level.file(), 0), place.binary(), name), this::write);
      line.number(Schema.LINE_FUNCTION, function).number(Schema.LINE_NUMBER, level.line());
      location.message(Schema.LOCATION_LINE, line);
    }
    profile.message(Schema.LOCATION, location);
    return id;
  }

  private int write(Function function) {
    int id = functions.size() + 1;
    entry.number(Schema.ID, id);
    entry.number(Schema.FUNCTION_NAME, strings.of(function.name()));
    entry.number(Schema.FUNCTION_SYSTEM_NAME, strings.of(function.level().function()));
    entry.number(Schema.FUNCTION_FILE, strings.of(function.level().file()));
    entry.number(Schema.FUNCTION_LINE, function.level().functionLine());
    Definition definition = function.level().definition();
    if (definition != null) {
      ProtobufWriter place =
          new ProtobufWriter().number(Schema.DEFINITION_FILE, strings.of(definition.file()));
      entry.message(
          Schema.FUNCTION_DEFINITION, place.number(Schema.DEFINITION_START, definition.start()));
    }
    profile.message(Schema.FUNCTION, entry);
    return id;
  }

  /** To be called last. pprof takes the first mapping for the program. */
  void writeMappings() {
    List<Binary> binaries = new ArrayList<>(mappings.keySet());
    binaries.sort(Comparator.comparing(binary -> !isProgram(binary)));
    binaries.forEach(binary -> write(binary, Objects.requireNonNull(mappings.get(binary))));
  }

  private static boolean isProgram(Binary binary) {
    return binary.kind() == Binary.Kind.FILE && !binary.shortName().contains(".so");
  }

  private void write(Binary binary, Mapping mapping) {
    boolean isKernel = binary.kind().isKernel();
    long start = isKernel ? KERNEL_START : mapping.id * FILE_SPAN;
    BuildId id = binary.buildId();
    entry.number(Schema.ID, mapping.id).number(Schema.MAPPING_START, start);
    entry.number(Schema.MAPPING_LIMIT, isKernel ? -1 : start + FILE_SPAN);
    entry.number(Schema.MAPPING_OFFSET, isKernel ? start : 0);
    entry.number(Schema.MAPPING_FILE, strings.of(binary.name()));
    entry.number(Schema.MAPPING_BUILD_ID, id == null ? 0 : strings.of(id.hex()));
    if (binary.kind() == Binary.Kind.FILE) {
      entry.number(
          Schema.MAPPING_LAYOUT,
          id == null ? Fingerprint.UNKNOWN : binary.identity().fingerprint());
    }
    // This keeps pprof from looking for names that it has.
    profile.message(
        Schema.MAPPING, entry.number(Schema.MAPPING_HAS_FUNCTIONS, mapping.isNamed ? 1 : 0));
  }
}
