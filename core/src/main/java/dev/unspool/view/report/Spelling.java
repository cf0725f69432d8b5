package dev.unspool.view.report;

import dev.unspool.base.Text;
import dev.unspool.dwarf.info.SourceFrame;
import dev.unspool.profile.Names;
import dev.unspool.symbol.Symbol;
import dev.unspool.symbol.demangle.Demangler;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spells sites as perf does, and more briefly where a screen has no room for that. */
final class Spelling {
  static final int ANY_LENGTH = Integer.MAX_VALUE;

  private static final String INLINED = " (inlined)";
  private static final int ADDRESS_DIGITS = 16;

  /** Shorter names tell too little: rather let the line run over. */
  private static final int LEAST_ROOM = 24;

  private final Names names;
  private final GraphStyle.Key graphKey;
  private final boolean fullPaths;

  Spelling(Names names, GraphStyle.Key graphKey, boolean fullPaths) {
    this.names = names;
    this.graphKey = graphKey;
    this.fullPaths = fullPaths;
  }

  String cell(Column column, Site site) {
    Symbol symbol = site.symbol();
    return switch (column) {
      case DSO -> site.binary();
      case SYMBOL -> symbol(site, ANY_LENGTH);
      case SYMOFF ->
          symbol(site, ANY_LENGTH) + (symbol == null ? "" : "+0x" + Long.toHexString(offset(site)));
      case SYMBOL_SIZE -> symbol == null ? "unknown" : Long.toString(symbol.size());
      case SRCLINE -> sourceLine(site);
      case SRCFILE -> sourceFile(site);
      default -> throw new IllegalArgumentException(column + " does not describe code");
    };
  }

  /** As in {@code [k] schedule}. */
  String symbol(Site site, int room) {
    String side = site.isKernel() ? "[k] " : "[.] ";
    if (site.isNamed()) {
      return side + function(site, site.isInlined() ? INLINED : "", room - side.length());
    }
    String digits = Long.toHexString(site.address());
    String zeros = "0".repeat(ADDRESS_DIGITS - digits.length());
    return side + (site.address() == 0 ? "" : "0x") + zeros + digits;
  }

  /** A line of a call graph. */
  String call(Site site, int room) {
    if (!site.isNamed()) {
      return site.address() == 0 ? "0" : "0x" + Long.toHexString(site.address());
    }
    String place = graphKey == GraphStyle.Key.FUNCTION ? "" : placeOfCall(site);
    return function(site, site.isInlined() ? place + INLINED : place, room);
  }

  /** What follows the function in a graph that tells its calls apart. */
  String placeOfCall(Site site) {
    SourceFrame source = source(site);
    if (source != null) {
      return " " + file(source) + ":" + source.line();
    }
    return graphKey == GraphStyle.Key.ADDRESS && site.symbol() != null ? " +" + offset(site) : "";
  }

  private String function(Site site, String suffix, int room) {
    String name = site.function();
    int most = Math.max(LEAST_ROOM, room - suffix.length());
    if (name.length() > most) {
      name = brief(site);
    }
    if (name.length() > most) {
      // The end of a qualified name says the most.
      name = "..." + name.substring(name.offsetByCodePoints(name.length() - most + 2, 1));
    }
    return suffix.isEmpty() ? name : name + suffix;
  }

  private String brief(Site site) {
    Symbol symbol = site.symbol();
    String mangled = symbol == null ? null : symbol.name();
    if (site.isInlined()) {
      List<SourceFrame> levels = names.source(site.frame());
      mangled = site.level() < levels.size() ? levels.get(site.level()).function() : null;
    }
    if (mangled != null && !mangled.equals(site.function())) {
      return Demangler.demangle(mangled, Demangler.Form.SHORT);
    }
    // Where there is no linkage name, DWARF has an identifier followed by its template arguments.
    String name = site.function();
    int arguments = name.indexOf('<');
    boolean isTemplate = site.isInlined() && arguments > 0 && !name.startsWith("operator");
    return isTemplate && name.endsWith(">") ? name.substring(0, arguments) : name;
  }

  private String sourceLine(Site site) {
    SourceFrame source = source(site);
    if (source != null) {
      return file(source) + ":" + source.line();
    } else if (site.frame() == Site.NO_FRAME) {
      return site.function();
    }
    return site.symbol() != null
        ? site.function() + "+" + offset(site)
        : site.binary() + "[" + Long.toHexString(site.address()) + "]";
  }

  private String sourceFile(Site site) {
    SourceFrame source = source(site);
    return source == null ? "" : file(source);
  }

  /** Null unless the file is known. */
  private @Nullable SourceFrame source(Site site) {
    List<SourceFrame> levels =
        site.frame() == Site.NO_FRAME ? List.of() : names.source(site.frame());
    SourceFrame source = site.level() < levels.size() ? levels.get(site.level()) : null;
    return source == null || source.file() == null ? null : source;
  }

  private String file(SourceFrame source) {
    String path = String.valueOf(source.file());
    return fullPaths ? path : Text.baseName(path);
  }

  private static long offset(Site site) {
    Symbol symbol = site.symbol();
    return symbol == null ? 0 : site.address() - symbol.start();
  }
}
