package dev.unspool.exchange;

import dev.unspool.dwarf.info.SourceFrame;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Numbers the functions of a profile's frames, inlined ones too, as they are asked for. */
public final class Functions {
  /** Where a function was first met: {@code depth} is 0 for a frame's physical function. */
  private record Sighting(String key, String name, int frame, int depth) {}

  private final Names names;
  private final BiFunction<String, Binary, String> identity;
  private final Map<String, Integer> numbers = new HashMap<>();
  private final List<Sighting> sightings = new ArrayList<>();
  private final int[] @Nullable [] ofFrame;

  /** {@code identity} gives equal keys for what is to count as one function. */
  public Functions(Names names, BiFunction<String, Binary, String> identity) {
    this.names = names;
    this.identity = identity;
    ofFrame = new int[names.frames().size()][];
  }

  public static Functions byName(Names names) {
    return new Functions(names, (name, _) -> name);
  }

  public static Functions byNameAndBinary(Names names) {
    return new Functions(names, (name, binary) -> binary.number() + " " + name);
  }

  /** The physical function, then those that are inlined into it. */
  public int[] of(int frame) {
    int[] levels = ofFrame[frame];
    if (levels == null) {
      Location at = names.of(frame);
      levels = new int[at.inlined().size() + 1];
      levels[0] = number(physicalName(at), frame, 0);
      for (int depth = 1; depth < levels.length; depth++) {
        levels[depth] = number(at.inlined().get(levels.length - 1 - depth), frame, depth);
      }
      ofFrame[frame] = levels;
    }
    return levels;
  }

  public int size() {
    return sightings.size();
  }

  public String key(int function) {
    return sightings.get(function).key();
  }

  public String name(int function) {
    return sightings.get(function).name();
  }

  public Binary binary(int function) {
    return names.frames().binary(sightings.get(function).frame());
  }

  /** For its file and the line of its declaration. This reads debug information. */
  public SourceFrame source(int function) {
    Sighting sighting = sightings.get(function);
    return source(sighting.frame(), sighting.depth());
  }

  /** Of one of the functions that {@link #of} gives. */
  public SourceFrame source(int frame, int depth) {
    List<SourceFrame> levels = names.source(frame);
    return depth < levels.size() ? levels.get(levels.size() - 1 - depth) : SourceFrame.UNKNOWN;
  }

  /** Code without a name goes by its binary, as in {@code [libz.so.1]}. */
  public static String physicalName(Location at) {
    if (!at.function().equals(Location.UNKNOWN)) {
      return at.function();
    }
    String binary = at.binary().shortName();
    return at.binary().kind() == Binary.Kind.JIT || at.binary().kind() == Binary.Kind.JIT_LOAD
        ? "[JIT]"
        : binary.startsWith("[") ? binary : "[" + binary + "]";
  }

  private int number(String name, int frame, int depth) {
    String key = identity.apply(name, names.frames().binary(frame));
    Integer number = numbers.get(key);
    if (number == null) {
      number = sightings.size();
      numbers.put(key, number);
      sightings.add(new Sighting(key, name, frame, depth));
    }
    return number;
  }
}
