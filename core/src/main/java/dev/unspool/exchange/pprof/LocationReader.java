package dev.unspool.exchange.pprof;

import com.carrotsearch.hppc.LongArrayList;
import com.carrotsearch.hppc.LongObjectHashMap;
import dev.unspool.base.Malformed;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Binary.Kind;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Fingerprint;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.AggregateBuilder;
import dev.unspool.profile.Location;
import dev.unspool.stack.Definition;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Turns a profile's locations into frames. */
final class LocationReader {
  private static final int UNSEEN = -1;

  /** {@code shift} takes an address to one in the binary. */
  private record Mapping(Binary binary, long shift) {}

  private static final class Place {
    final int[] frameByOrigin = new int[Origin.values().length];
    final List<SourceFrame> levels = new ArrayList<>();
    Mapping mapping;
    long address;

    Place(Mapping nowhere) {
      mapping = nowhere;
      Arrays.fill(frameByOrigin, UNSEEN);
    }
  }

  private final PprofIndex index;
  private final AggregateBuilder builder;
  private final Mapping nowhere;
  private final LongObjectHashMap<Mapping> mappings = new LongObjectHashMap<>();
  private final LongObjectHashMap<SourceFrame> functions = new LongObjectHashMap<>();
  private final LongObjectHashMap<Place> places = new LongObjectHashMap<>();
  private int mostLevels = 1;

  LocationReader(PprofIndex index, AggregateBuilder builder) {
    this.index = index;
    this.builder = builder;
    nowhere = new Mapping(builder.binary(Location.UNKNOWN, null), 0);
    index.each(Schema.MAPPING, this::readMapping);
    index.each(Schema.FUNCTION, this::readFunction);
    index.each(Schema.LOCATION, this::readLocation);
  }

  int frameOf(long location, Origin origin) {
    Place place = known(places, "location", location);
    if (place.frameByOrigin[origin.ordinal()] == UNSEEN) {
      Binary binary = place.mapping.binary();
      long address = place.address + place.mapping.shift();
      boolean canBeNamed =
          binary.kind().isKernel()
              ? index.isOurs()
              : binary.kind().countsFromFile()
                  && binary.identity().fingerprint() != Fingerprint.UNKNOWN;
      place.frameByOrigin[origin.ordinal()] =
          place.levels.isEmpty() && canBeNamed && address != 0
              ? builder.frame(binary, address, origin)
              : builder.frame(binary, address, origin, place.levels);
    }
    return place.frameByOrigin[origin.ordinal()];
  }

  /** Inlined functions count too: locations that share many could stand for billions. */
  void checkDepth(LongArrayList path) {
    if ((long) path.size() * mostLevels > StackOptions.UNLIMITED) {
      long depth = 0;
      for (int i = 0; i < path.size(); i++) {
        depth += Math.max(1, known(places, "location", path.get(i)).levels.size());
      }
      AggregateBuilder.checkDepth(depth);
    }
  }

  private void readMapping(ProtobufReader in) {
    long[] fields = in.numbers(Schema.MAPPING_LAYOUT + 1);
    String file = index.string(fields[Schema.MAPPING_FILE]);
    String name = file.isEmpty() ? Location.UNKNOWN : file;
    BuildId id = buildId(index.string(fields[Schema.MAPPING_BUILD_ID]));
    Kind kind = AggregateBuilder.kindOf(name);
    if (kind != Kind.KERNEL && fields[Schema.MAPPING_START] < 0 && !name.equals("[vsyscall]")) {
      kind = Kind.MODULE;
    } else if (index.isOurs() && fields[Schema.MAPPING_START] >= 0 && !name.startsWith("[")) {
      kind = Kind.FILE; // whatever its name suggests
    }
    Binary binary = builder.binary(kind, name, id, fields[Schema.MAPPING_LAYOUT]);
    if (index.isOurs()) {
      builder.symbolizer().kernel().hasPortableAddresses(binary);
    }
    boolean isShifted = index.isOurs() || kind.countsFromFile();
    long shift = isShifted ? fields[Schema.MAPPING_OFFSET] - fields[Schema.MAPPING_START] : 0;
    mappings.put(fields[Schema.ID], new Mapping(binary, shift));
  }

  /** Some writers give Go's own kind of id, which is no hexadecimal number. */
  private static @Nullable BuildId buildId(String text) {
    boolean isHex = text.length() % 2 == 0 && text.chars().allMatch(HexFormat::isHexDigit);
    return isHex && !text.isEmpty() ? new BuildId(text.toLowerCase(Locale.ROOT)) : null;
  }

  private void readFunction(ProtobufReader in) {
    long[] fields = new long[Schema.FUNCTION_LINE + 1];
    Definition definition = null;
    while (in.next()) {
      if (in.field() < fields.length && in.isNumber()) {
        fields[in.field()] = in.number();
      } else if (in.field() == Schema.FUNCTION_DEFINITION && index.isOurs()) {
        long[] place = in.message().numbers(Schema.DEFINITION_START + 1);
        definition =
            new Definition(
                index.string(place[Schema.DEFINITION_FILE]), place[Schema.DEFINITION_START]);
      }
    }
    String shown = index.string(fields[Schema.FUNCTION_NAME]);
    String spelled = index.string(fields[Schema.FUNCTION_SYSTEM_NAME]);
    boolean isMangled = spelled.startsWith("_Z") || spelled.startsWith("_R");
    String name = index.isOurs() || isMangled || shown.isEmpty() ? spelled : shown;
    String file = index.string(fields[Schema.FUNCTION_FILE]);
    functions.put(
        fields[Schema.ID],
        new SourceFrame(
            name.isEmpty() ? null : name,
            file.isEmpty() ? null : file,
            0,
            0,
            (int) fields[Schema.FUNCTION_LINE],
            definition));
  }

  private void readLocation(ProtobufReader in) {
    Place place = new Place(nowhere);
    long id = 0;
    while (in.next()) {
      switch (in.field()) {
        case Schema.ID -> id = in.number();
        case Schema.LOCATION_MAPPING ->
            place.mapping = in.number() == 0 ? nowhere : known(mappings, "mapping", in.number());
        case Schema.LOCATION_ADDRESS -> place.address = in.number();
        case Schema.LOCATION_LINE ->
            place.levels.add(levelOf(in.message().numbers(Schema.LINE_NUMBER + 1)));
        default -> {}
      }
    }
    places.put(id, place);
    mostLevels = Math.max(mostLevels, place.levels.size());
  }

  private SourceFrame levelOf(long[] line) {
    SourceFrame function =
        line[Schema.LINE_FUNCTION] == 0
            ? SourceFrame.UNKNOWN
            : known(functions, "function", line[Schema.LINE_FUNCTION]);
    return function.at(function.file(), (int) line[Schema.LINE_NUMBER]);
  }

  private static <T> T known(LongObjectHashMap<T> table, String kind, long id) {
    T entry = table.get(id);
    if (entry == null) {
      throw new Malformed("it uses " + kind + " " + id + ", which it does not have");
    }
    return entry;
  }
}
