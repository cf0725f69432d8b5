package dev.unspool.probe;

import dev.unspool.base.Cursor;
import dev.unspool.base.Failure;
import dev.unspool.base.Malformed;
import dev.unspool.base.Text;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.elf.Segment;
import dev.unspool.elf.SymbolTable;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.probe.Probe.Kind;
import dev.unspool.probe.Probe.Site;
import dev.unspool.symbol.demangle.Demangler;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A binary, and the probes that it offers. */
public final class ProbedBinary {
  private static final int MARKER_NOTE = 3;

  private final String path;
  private final ElfFile file;

  /** {@code name} is a path, a program on the search path, or a library such as libc. */
  public ProbedBinary(String name) {
    path = BinarySearch.pathOf(name);
    try {
      file = ElfFile.open(Text.path(path));
    } catch (IOException problem) {
      throw new Failure("cannot read " + path, problem);
    } catch (Malformed problem) {
      throw new Failure(path + " is no ELF binary: " + problem.message());
    }
  }

  /** One probe for each name that is wanted. Throws a {@link Failure} if there is none. */
  public List<Probe> probes(Kind kind, Predicate<String> isWanted) {
    if (kind == Kind.URETPROBE && file.section(".go.buildinfo") != null) {
      throw new Failure("a uretprobe would crash a Go program when it moves a stack; use uprobe:");
    }
    Map<String, Set<Site>> found =
        kind == Kind.USDT ? markers(isWanted) : functions(isWanted, SymbolTable.FUNC);
    if (found.isEmpty()) {
      throw new Failure(
          kind != Kind.USDT && !functions(isWanted, SymbolTable.IFUNC).isEmpty()
              ? "the loader chooses among versions of this function (an IFUNC); probe those, which `unspool list "
                  + path
                  + "` shows if its debug file is installed"
              : "there is no such "
                  + (kind == Kind.USDT ? "marker" : "function")
                  + "; `unspool list "
                  + path
                  + "` shows them");
    }
    List<Probe> probes = new ArrayList<>();
    found.forEach((point, sites) -> probes.add(new Probe(kind, path, point, List.copyOf(sites))));
    return probes;
  }

  /** The names of its markers, or else of its functions. */
  public Set<String> points(Kind kind, Predicate<String> isWanted) {
    return (kind == Kind.USDT ? markers(isWanted) : functions(isWanted, SymbolTable.FUNC)).keySet();
  }

  /** Whether its code catches exceptions, or cleans up after them. */
  public boolean handlesExceptions() {
    return file.section(".gcc_except_table") != null;
  }

  /** A function answers to its short demangled name, and else to its symbol. */
  private Map<String, Set<Site>> functions(Predicate<String> isWanted, int type) {
    Map<String, Set<Site>> found = new TreeMap<>();
    for (ElfFile part : new Image(file, path, BinaryFinder.local()).files()) {
      for (Section section : part.sections()) {
        if (section.type() == Section.SYMTAB || section.type() == Section.DYNSYM) {
          addFunctions(new SymbolTable(part, section), type, isWanted, found);
        }
      }
    }
    return found;
  }

  private void addFunctions(
      SymbolTable table, int type, Predicate<String> isWanted, Map<String, Set<Site>> found) {
    for (int i = 0; i < table.count(); i++) {
      Segment segment =
          table.type(i) == type && table.section(i) != null
              ? file.segmentAt(table.address(i))
              : null;
      String symbol = segment == null ? "" : table.name(i);
      symbol = symbol.indexOf('@') > 0 ? symbol.substring(0, symbol.indexOf('@')) : symbol;
      // A cold part is jumped to, so it is no entry and has no return address on top.
      if (segment != null && segment.isCode() && !symbol.isEmpty() && !symbol.contains(".cold")) {
        String name = Demangler.demangle(symbol, Demangler.Form.SHORT);
        name = isWanted.test(name) ? name : symbol;
        if (isWanted.test(name)) {
          found
              .computeIfAbsent(name, _ -> new LinkedHashSet<>())
              .add(new Site(offsetOf(table.address(i)), 0));
        }
      }
    }
  }

  private Map<String, Set<Site>> markers(Predicate<String> isWanted) {
    Map<String, Set<Site>> found = new TreeMap<>();
    Section base = file.section(".stapsdt.base");
    for (Cursor in = new Cursor(file.bytes(".note.stapsdt")); in.hasRemaining(); ) {
      long ownerSize = in.u32();
      long size = in.u32();
      boolean isMarker = in.s32() == MARKER_NOTE;
      isMarker &= in.padded((ownerSize + 3) & ~3).equals("stapsdt");
      Cursor note = new Cursor(ByteBuffer.wrap(in.copy((size + 3) & ~3)).order(file.order()));
      if (isMarker) {
        long address = note.unsigned(file.wordSize());
        long linkedBase = note.unsigned(file.wordSize());
        long semaphore = note.unsigned(file.wordSize());
        long shift = base == null ? 0 : base.address() - linkedBase; // by prelink
        String name = note.string() + ":" + note.string();
        Segment segment = file.segmentAt(address + shift);
        // The linker leaves the notes of functions that it has discarded.
        if (segment != null && segment.isCode() && address != 0 && isWanted.test(name)) {
          Site site =
              new Site(offsetOf(address + shift), semaphore == 0 ? 0 : offsetOf(semaphore + shift));
          found.computeIfAbsent(name, _ -> new LinkedHashSet<>()).add(site);
        }
      }
    }
    return found;
  }

  private long offsetOf(long address) {
    Segment segment = file.segmentAt(address);
    if (segment == null) {
      throw new Malformed(path + " has a marker whose semaphore lies outside the file");
    }
    return address - segment.address() + segment.offset();
  }
}
