package dev.unspool.merge;

import com.carrotsearch.hppc.LongHashSet;
import dev.unspool.base.PairIndex;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.Binary.Kind;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.FileIdentity;
import dev.unspool.elf.Fingerprint;
import dev.unspool.elf.Image;
import dev.unspool.elf.Sighting;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Location;
import dev.unspool.profile.Names;
import dev.unspool.stack.Definition;
import dev.unspool.stack.Origin;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbolizer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the fleet's {@link MergedLocation} for each frame of each input, and names it. */
final class MergedLocations {
  private static final String GENERATED = "[JIT]";

  private final Merger.Keeping keeping;
  private final List<MergedBinary> codes = new ArrayList<>();
  private final Map<String, MergedBinary> codesByIdentity = new HashMap<>();
  private final Map<List<SourceFrame>, Integer> namings = new HashMap<>();
  private final PairIndex variants = new PairIndex();
  private final PairIndex index = new PairIndex();
  private final List<MergedLocation> locations = new ArrayList<>();

  // This machine's files are read once, however many inputs mean them.
  private final FrameTable ownFrames;
  final Symbolizer ownSymbolizer;
  private final Names ownNames;
  private final LongHashSet lookedUp = new LongHashSet();

  MergedLocations(Merger.Keeping keeping, Symbolizer symbolizer) {
    this.keeping = keeping;
    ownSymbolizer = symbolizer;
    ownFrames = new FrameTable(new Binaries(symbolizer.finder()));
    ownNames = new Names(ownFrames, symbolizer, null, keeping.withInlines());
  }

  List<MergedLocation> all() {
    return locations;
  }

  /** The frames of one input. */
  final class OfInput {
    private final FrameTable frames;
    private final Symbolizer symbolizer;
    private final Names names;
    private final boolean usesOwnFiles;
    private final Map<Binary, MergedBinary> codeOfBinary = new HashMap<>();
    private final Map<Binary, MergedBinary> codeOfFile = new HashMap<>();
    private final Map<Binary, Binary> ownBinaries = new HashMap<>();
    private final @Nullable MergedLocation[] locationOfFrame;

    OfInput(Aggregate input) {
      frames = input.frames();
      symbolizer = input.symbolizer();
      names = input.names(null, keeping.withInlines());
      usesOwnFiles =
          keeping.spansMachines()
              && symbolizer.finder().root().equals(ownSymbolizer.finder().root());
      locationOfFrame = new MergedLocation[frames.size()];
    }

    MergedLocation of(int frame) {
      MergedLocation location = locationOfFrame[frame];
      if (location == null) {
        location = find(frame);
        locationOfFrame[frame] = location;
      }
      return location;
    }

    private MergedLocation find(int frame) {
      Binary binary = frames.binary(frame);
      // Names that came with a frame need no file, and we fetch none for their sake.
      boolean seeksFile =
          binary.firstCode() != null || (keeping.withNames() && !frames.isNamed(frame));
      MergedBinary code =
          seeksFile
              ? codeOfFile.computeIfAbsent(binary, _ -> codeOf(binary, layoutOf(binary)))
              : codeOfBinary.computeIfAbsent(
                  binary, _ -> codeOf(binary, binary.identity().fingerprint()));
      long address = portableAddress(binary, frames.address(frame));
      if (!keeping.spansMachines() || code.buildId == null || address == 0) {
        // Only its names tell it from other code that has had this address.
        List<SourceFrame> levels = levelsOf(names, frame, address);
        MergedLocation location =
            location(code, namings.computeIfAbsent(levels, _ -> namings.size()), address);
        location.offer(levels);
        return location;
      }
      MergedLocation location = location(code, -1, address);
      if (frames.isNamed(frame) || code.kind == Kind.MODULE) {
        location.offer(levelsOf(names, frame, address));
      } else if (keeping.withNames()
          && usesOwnFiles
          && (code.kind != Kind.FILE || code.layout != Fingerprint.NONE)) {
        lookUp(location, ownBinaries.computeIfAbsent(binary, _ -> ownCopyOf(binary, code)));
      } else if (keeping.withNames()) {
        location.offer(levelsOf(names, frame, address));
      }
      return location;
    }

    /** An address is an offset in the file, and so holds for one layout of a build. */
    private long layoutOf(Binary binary) {
      long recorded = binary.identity().fingerprint();
      boolean isOpen =
          recorded == Fingerprint.NONE && binary.kind() == Kind.FILE && binary.buildId() != null;
      Image image = isOpen && keeping.spansMachines() ? binary.image() : null;
      return image == null ? recorded : Fingerprint.of(image.file());
    }

    private MergedBinary codeOf(Binary binary, long layout) {
      boolean isGenerated = binary.kind() == Kind.JIT || binary.kind() == Kind.JIT_LOAD;
      // Without its load address, a kernel's addresses mean nothing to another boot.
      boolean isAdrift =
          binary.kind() == Kind.KERNEL && !symbolizer.kernel().knowsLoadAddress(binary);
      if (binary.kind() == Kind.MEMORY && !binary.name().startsWith("[")) {
        return code(Kind.MEMORY, null, layout, Location.UNKNOWN); // a path would pass for a file's
      }
      return isGenerated
          ? code(Kind.JIT, null, layout, GENERATED)
          : code(binary.kind(), isAdrift ? null : binary.buildId(), layout, binary.name());
    }

    /** 0 where the address holds for one process alone. */
    private long portableAddress(Binary binary, long address) {
      return switch (binary.kind()) {
        case FILE, VDSO -> address;
        case KERNEL, MODULE -> symbolizer.kernel().portableAddress(binary, address);
        case JIT, JIT_LOAD, LANGUAGE, MEMORY -> 0;
      };
    }
  }

  private MergedBinary code(Kind kind, @Nullable BuildId id, long layout, String name) {
    // Older versions of perf pad a short build id with zeros.
    BuildId bare = id == null ? null : id.withoutPadding();
    MergedBinary code =
        codesByIdentity.computeIfAbsent(
            kind + (bare == null ? " named " + name : " built " + bare + " " + layout),
            _ ->
                new MergedBinary(
                    codes.size(), kind, bare, bare == null ? Fingerprint.NONE : layout, name));
    if (code.number == codes.size()) {
      codes.add(code);
    }
    code.alsoCalled(name);
    return code;
  }

  private MergedLocation location(MergedBinary code, int naming, long address) {
    int number = index.intern(variants.intern(code.number, naming), address);
    if (number == locations.size()) {
      locations.add(new MergedLocation(number, code, address));
    }
    return locations.get(number);
  }

  private Binary ownCopyOf(Binary binary, MergedBinary code) {
    FileIdentity identity = FileIdentity.of(binary.buildId(), code.layout);
    Binary own =
        ownFrames.binaries().intern(binary.kind(), binary.name(), identity, Sighting.in(-1));
    ownSymbolizer.kernel().hasPortableAddresses(own);
    return own;
  }

  private void lookUp(MergedLocation location, Binary own) {
    if (lookedUp.add((long) own.number() << 32 | location.number)) {
      location.offer(
          levelsOf(
              ownNames, ownFrames.intern(own, location.address, Origin.SAMPLED), location.address));
    }
  }

  /**
   * All that a merged profile can hold of a frame's names; empty if it has none.
   *
   * @param address its portable one, with which the start of its function moves
   */
  private static List<SourceFrame> levelsOf(Names names, int frame, long address) {
    long shift = address - names.frames().address(frame);
    List<SourceFrame> levels = names.spelledLevels(frame);
    levels.replaceAll(
        level ->
            new SourceFrame(
                orNull(level.function()),
                orNull(level.file()),
                level.line(),
                0,
                level.functionLine(),
                moved(level.definition(), shift, address)));
    return levels.equals(List.of(SourceFrame.UNKNOWN)) ? List.of() : List.copyOf(levels);
  }

  /** With its file looked up, since the debug information is unmapped with the input. */
  private static @Nullable Definition moved(
      @Nullable Definition definition, long shift, long address) {
    if (definition == null || definition.isExternal()) {
      return definition;
    }
    long start = definition.start();
    return new Definition(
        definition.file(), start == 0 || shift == 0 ? start : address == 0 ? 0 : start + shift);
  }

  private static @Nullable String orNull(@Nullable String text) {
    return text == null || text.isEmpty() ? null : text;
  }
}
