package dev.unspool.view.report;

import dev.unspool.base.Text;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Names;
import dev.unspool.stack.SourceFrame;
import dev.unspool.symbol.Symbol;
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
  private final Functions functions;
  private final GraphStyle.Key graphKey;
  private final boolean fullPaths;

  Spelling(Names names, GraphStyle.Key graphKey, boolean fullPaths) {
    this.names = names;
    functions = names.functions();
    this.graphKey = graphKey;
    this.fullPaths = fullPaths;
  }

  String cell(SortKey sortKey, ReportSite site) {
    Symbol symbol = site.symbol();
    return switch (sortKey) {
      case DSO -> functions.binaryName(site.function());
      case SYMBOL -> symbol(site, ANY_LENGTH);
      case SYMOFF ->
          symbol(site, site.address(), ANY_LENGTH)
              + (symbol == null ? "" : "+0x" + Long.toHexString(offset(site)));
      case SYMBOL_SIZE -> symbol == null ? "unknown" : Long.toString(symbol.size());
      case SRCLINE -> sourceLine(site);
      case SRCFILE -> sourceFile(site);
      default -> throw new IllegalArgumentException(sortKey + " does not describe code");
    };
  }

  /** As in {@code [k] schedule}. */
  String symbol(ReportSite site, int room) {
    return symbol(site, startOf(site), room);
  }

  private String symbol(ReportSite site, long address, int room) {
    String side = site.isKernel() ? "[k] " : "[.] ";
    if (isNamed(site)) {
      return side + function(site, site.isInlined() ? INLINED : "", room - side.length());
    }
    String digits = Long.toHexString(address);
    String zeros = "0".repeat(ADDRESS_DIGITS - digits.length());
    return side + (address == 0 ? "" : "0x") + zeros + digits;
  }

  /** A line of a call graph. */
  String call(ReportSite site, int room) {
    if (!isNamed(site)) {
      long address = graphKey == GraphStyle.Key.ADDRESS ? site.address() : startOf(site);
      return address == 0 ? "0" : "0x" + Long.toHexString(address);
    }
    String place = graphKey == GraphStyle.Key.FUNCTION ? "" : placeOfCall(site);
    return function(site, site.isInlined() ? place + INLINED : place, room);
  }

  /** What follows the function in a graph that tells its calls apart. */
  String placeOfCall(ReportSite site) {
    SourceFrame source = source(site);
    if (source != null) {
      return " " + file(source) + ":" + source.line();
    }
    return graphKey == GraphStyle.Key.ADDRESS && site.symbol() != null ? " +" + offset(site) : "";
  }

  private String function(ReportSite site, String suffix, int room) {
    String name = functions.name(site.function());
    int most = Math.max(LEAST_ROOM, room - suffix.length());
    if (name.length() > most) {
      name = functions.briefName(site.function());
    }
    if (name.length() > most) {
      // The end of a qualified name says the most.
      name = "..." + name.substring(name.offsetByCodePoints(name.length() - most + 2, 1));
    }
    return suffix.isEmpty() ? name : name + suffix;
  }

  private boolean isNamed(ReportSite site) {
    return site.isInlined() || functions.hasSymbol(site.function());
  }

  /** perf's layout has an address for code without a name. A stripped function shows its first. */
  private long startOf(ReportSite site) {
    long start = functions.start(site.function());
    return start != 0 ? start : site.address();
  }

  private String sourceLine(ReportSite site) {
    SourceFrame source = source(site);
    if (source != null) {
      return file(source) + ":" + source.line();
    } else if (site.frame() == ReportSite.NO_FRAME) {
      return functions.name(site.function());
    }
    return site.symbol() != null
        ? functions.name(site.function()) + "+" + offset(site)
        : functions.binaryName(site.function()) + "[" + Long.toHexString(site.address()) + "]";
  }

  private String sourceFile(ReportSite site) {
    SourceFrame source = source(site);
    return source == null ? "" : file(source);
  }

  /** Null unless the file is known. */
  private @Nullable SourceFrame source(ReportSite site) {
    List<SourceFrame> levels =
        site.frame() == ReportSite.NO_FRAME ? List.of() : names.source(site.frame());
    SourceFrame source = site.level() < levels.size() ? levels.get(site.level()) : null;
    return source == null || source.file() == null ? null : source;
  }

  private String file(SourceFrame source) {
    String path = String.valueOf(source.file());
    return fullPaths ? path : Text.baseName(path);
  }

  private static long offset(ReportSite site) {
    Symbol symbol = site.symbol();
    return symbol == null ? 0 : site.address() - symbol.start();
  }
}
