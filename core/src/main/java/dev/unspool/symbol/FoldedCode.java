package dev.unspool.symbol;

import com.carrotsearch.hppc.BitMixer;
import dev.unspool.base.Lazy;
import dev.unspool.dwarf.info.DebugInfo;
import dev.unspool.elf.ElfFile;
import dev.unspool.elf.Image;
import dev.unspool.elf.Section;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.ElfSymbols.Alias;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.symbol.demangle.Demangler.Form;
import dev.unspool.symbol.demangle.rust.Rust;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Finds the functions that identical code folding has made share their code. Nothing in a sample
 * says which of them was called, so such code goes by all of their names.
 *
 * <p>They mostly show as several symbols at one address, but so do the aliases of one function,
 * such as {@code malloc} and {@code __libc_malloc}. Symbols are taken for aliases only on evidence:
 * their spelling, a linker that cannot fold, or debug information that does not define one of them.
 * Two kinds of folding leave no second symbol, and show in debug information alone: gold drops the
 * symbols of static functions, and GCC's {@code -fipa-icf} turns an external function into a jump
 * to its twin.
 */
final class FoldedCode {
  /** A landing pad and a jump. */
  private static final int MAX_THUNK_SIZE = 9;

  /** Beyond this many characters, the remaining names are only counted. */
  private static final int MAX_LENGTH = 1000;

  /** The whole of a program's debug information is searched only if it has so few source files. */
  private static final int MAX_SEARCHED_FILES = 200;

  /** {@code name} is null for code that is not folded. */
  private record Twins(@Nullable String name, boolean areOfOneTemplate) {}

  private static final Twins NONE = new Twins(null, false);

  /** The endings of assembly files, and of the objects that stand for those without a name. */
  private static final Set<String> NOT_COMPILED = Set.of("s", "S", "asm", "o", "os");

  private final ElfSymbols symbols;
  private final Lazy<Optional<DebugInfo>> debugInfo;
  private final Lazy<Map<Long, List<Long>>> thunks;
  private final Map<Long, Twins> known = new ConcurrentHashMap<>();
  private final boolean isByGold;
  private final boolean linkerFolds;

  FoldedCode(
      Image image,
      ElfSymbols symbols,
      @Nullable FunctionBounds bounds,
      Lazy<Optional<DebugInfo>> debugInfo) {
    this.symbols = symbols;
    this.debugInfo = debugInfo;
    ElfFile file = image.file();
    isByGold = file.section(".note.gnu.gold-version") != null;
    // GNU ld cannot fold. lld and mold are known by a layout that survives stripping.
    linkerFolds = isByGold || precedesCode(file, ".eh_frame") || precedesCode(file, ".rodata");
    boolean hasDwarf = file.hasDwarf() || image.files().getLast().hasDwarf();
    thunks = new Lazy<>(() -> bounds != null && hasDwarf ? findThunks(bounds) : Map.of());
  }

  /** The symbol itself, unless its code is folded. */
  Symbol named(Symbol symbol) {
    String name = twinsOf(symbol).name();
    return name == null ? symbol : new Symbol(name, symbol.start(), symbol.size());
  }

  /**
   * What holds of an inline chain, which describes one of the twins: nothing, but that the
   * instances of one template share their own lines.
   */
  List<SourceFrame> trueOfAll(Symbol symbol, List<SourceFrame> chain) {
    Twins twins = twinsOf(symbol);
    return twins.name() == null
        ? chain
        : twins.areOfOneTemplate() ? List.of(chain.getLast()) : List.of();
  }

  private Twins twinsOf(Symbol symbol) {
    // Aligned addresses would all fall into a few of the map's buckets.
    Long key = BitMixer.mix64(symbol.start());
    Twins twins = known.get(key);
    if (twins == null) {
      List<String> names = find(symbol);
      twins = names.size() < 2 ? NONE : new Twins(joined(names), areOfOneTemplate(names));
      known.put(key, twins);
    }
    return twins;
  }

  private static String joined(List<String> names) {
    StringJoiner all = new StringJoiner(Demangler.FOLDED);
    int listed = 0;
    for (; listed < names.size() && (listed < 2 || all.length() < MAX_LENGTH); listed++) {
      all.add(names.get(listed));
    }
    return (listed < names.size() ? all.add((names.size() - listed) + " more") : all).toString();
  }

  private static boolean areOfOneTemplate(List<String> names) {
    String template = Demangler.demangle(names.getFirst(), Form.SHORT);
    for (String name : names) {
      if (!Demangler.demangle(name, Form.SHORT).equals(template)
          || !Demangler.demangle(name, Form.NAME).contains("<")) {
        return false;
      }
    }
    return true;
  }

  private List<String> find(Symbol symbol) {
    List<String> names = distinct(symbol);
    DebugInfo dwarf = isByGold ? debugInfo.get().orElse(null) : null;
    if (dwarf != null) {
      Map<String, String> claims = new HashMap<>();
      dwarf.functionsAt(symbol.start()).forEach(name -> claims.putIfAbsent(signature(name), name));
      names = claims.size() > names.size() ? new ArrayList<>(claims.values()) : names;
    }
    for (long start : thunks.get().getOrDefault(symbol.start(), List.of())) {
      Symbol thunk = symbols.at(start);
      if (thunk != null
          && !Rust.owns(thunk.name())
          && isTwin(thunk, symbol)
          && !names.contains(thunk.name())) {
        names.add(thunk.name());
      }
    }
    names.sort(null);
    return names;
  }

  /** One name for each function among the symbols at an address. */
  private List<String> distinct(Symbol symbol) {
    List<Alias> aliases = symbols.aliases(symbol);
    List<String> names = new ArrayList<>();
    Collection<List<Alias>> functions = aliases.isEmpty() ? List.of() : bySpelling(aliases);
    if (functions.size() > 1) {
      // GCC folds into an alias only what is local, and nothing that was written in assembly.
      boolean mayBeFolded = linkerFolds || hasCompiledLocal(aliases);
      for (List<Alias> function : functions) {
        String name = function.getFirst().name();
        if (isMangled(name) || (mayBeFolded && mayBeDefined(function, symbol))) {
          names.add(name);
        }
      }
    }
    return names.size() > 1 ? names : new ArrayList<>(List.of(symbol.name()));
  }

  /** Groups the symbols that are spelled as aliases are. A weak one in C is an alias of any. */
  private static Collection<List<Alias>> bySpelling(List<Alias> aliases) {
    Set<String> stems = new HashSet<>();
    aliases.forEach(alias -> stems.add(stem(alias.name())));
    Map<String, List<Alias>> groups = new LinkedHashMap<>();
    for (Alias alias : aliases) {
      String name = alias.name();
      String key = isMangled(name) ? signature(name) : stem(name);
      // An internal name, such as __libc_malloc, ends in the public one.
      for (int at = 0;
          name.startsWith("_") && !isMangled(name) && (at = name.indexOf('_', at) + 1) > 0; ) {
        key = stems.contains(stem(name.substring(at))) ? stem(name.substring(at)) : key;
      }
      // So are an allocator's new and delete, and a symbol that is kept for old programs.
      boolean isSecondary =
          (alias.isWeak() && !isMangled(name))
              || key.startsWith("operator new")
              || key.startsWith("operator delete")
              || (name.contains("@") && !name.contains("@@"));
      if (!isSecondary || groups.containsKey(key)) {
        groups.computeIfAbsent(key, _ -> new ArrayList<>()).add(alias);
      }
    }
    return groups.values();
  }

  private boolean mayBeDefined(List<Alias> function, Symbol at) {
    for (Alias alias : function) {
      if (mayBeDefined(alias.name(), at)) {
        return true;
      }
    }
    return false;
  }

  private boolean mayBeDefined(String name, Symbol at) {
    DebugInfo dwarf = debugInfo.get().orElse(null);
    if (dwarf == null
        || dwarf.mayDefineBeside(at.start(), name)
        || dwarf.mayDefineBeside(at.start(), bare(name))) {
      return true;
    } else if (!linkerFolds) {
      return false;
    }
    List<String> files = symbols.sourceFiles();
    files.removeIf(
        file ->
            file.isEmpty()
                || file.contains("crt")
                || file.equals("abi-note.c")
                || file.equals("init.c"));
    return files.size() > MAX_SEARCHED_FILES || dwarf.mayDefine(bare(name), files);
  }

  /** A wrapper that was written as one has code of its own in the debug information. */
  private boolean isTwin(Symbol thunk, Symbol target) {
    DebugInfo dwarf = debugInfo.get().orElse(null);
    return dwarf != null
        && dwarf.areOfOneUnit(thunk.start(), target.start())
        && dwarf.inlines(thunk.start()).isEmpty()
        && !dwarf.inlines(target.start()).isEmpty()
        && dwarf.mayDefineBeside(target.start(), thunk.name());
  }

  private Map<Long, List<Long>> findThunks(FunctionBounds bounds) {
    Map<Long, List<Long>> byTarget = new HashMap<>();
    symbols.forEachUpTo(
        MAX_THUNK_SIZE,
        (start, size) ->
            byTarget
                .computeIfAbsent(bounds.targetOfThunk(start, size), _ -> new ArrayList<>())
                .add(start));
    byTarget.remove(0L);
    return byTarget;
  }

  private static boolean precedesCode(ElfFile file, String name) {
    Section data = file.section(name);
    Section code = file.section(".text");
    return data != null
        && code != null
        && !file.isRelocatable()
        && Long.compareUnsigned(data.address(), code.address()) < 0;
  }

  private static boolean hasCompiledLocal(List<Alias> aliases) {
    for (Alias alias : aliases) {
      String file = alias.file();
      if (file != null && !NOT_COMPILED.contains(file.substring(file.lastIndexOf('.') + 1))) {
        return true;
      }
    }
    return false;
  }

  private static boolean isMangled(String name) {
    return name.startsWith("_Z") || name.startsWith("_R");
  }

  private static String signature(String name) {
    int version = name.indexOf('@');
    return Demangler.demangle(version < 0 ? name : name.substring(0, version), Form.SIGNATURE);
  }

  /** Without a version and a clone's suffix. */
  private static String bare(String name) {
    int end = 0;
    while (end < name.length() && name.charAt(end) != '@' && name.charAt(end) != '.') {
      end++;
    }
    return name.substring(0, end);
  }

  private static String stem(String name) {
    int start = 0;
    while (name.startsWith("_", start)) {
      start++;
    }
    return bare(name.substring(start));
  }
}
