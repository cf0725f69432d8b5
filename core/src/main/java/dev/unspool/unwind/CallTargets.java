package dev.unspool.unwind;

import dev.unspool.base.Extent;
import dev.unspool.dwarf.frame.Row;
import dev.unspool.isa.Architecture;
import dev.unspool.isa.Instruction;
import dev.unspool.process.AddressSpace;
import dev.unspool.process.Mapping;
import dev.unspool.unwind.flow.Analyser;
import dev.unspool.unwind.flow.Reach;

/**
 * Tells where a call can lead without a further frame: into the function that it names, through the
 * PLT into another binary, and on by tail calls.
 */
record CallTargets(SiteCache cache, AddressSpace space, Architecture architecture) {
  /** So many binaries may pass a call on by tail calls before it is taken to lead anywhere. */
  private static final int MAX_HOPS = 3;

  Fit fit(Site caller, Site callee) {
    Site.Place place = caller.place();
    ImageCode image = place == null ? null : place.image();
    Instruction call = caller.call();
    Row row = caller.row();
    if (image == null || call == null || (row != null && row.isSignalFrame())) {
      return caller.canBeReturnedTo() ? Fit.POSSIBLE : Fit.NONE;
    }
    String imported = image.importOf(call);
    if (imported != null) {
      return byName(imported, image, callee, 1);
    }
    return call.target() == 0 ? Fit.POSSIBLE : byAddress(call.target(), image, callee, 0);
  }

  private Fit byAddress(long entry, ImageCode image, Site callee, int hops) {
    Reach reach = image.analyser.reachOf(entry);
    Fit best = reach.isOpen() ? Fit.POSSIBLE : Fit.NONE;
    Site.Place place = callee.place();
    if (place != null && image.equals(place.image())) {
      long within = Analyser.within(architecture, place.address(), place.isReturn());
      if (reach.includes(within & ~architecture.modeBit())) {
        return Fit.CERTAIN;
      }
      // Only a table or an exception leads to some parts of a function.
      Extent function = image.functionAt(within);
      if (function != null && reach.includes(function.start())) {
        return Fit.CERTAIN;
      }
      best = reach.mayInclude(within) || image.isFragment(within) ? Fit.POSSIBLE : best;
    }
    for (String name : reach.imports()) {
      best = better(best, byName(name, image, callee, hops + 1));
    }
    return best;
  }

  private Fit byName(String name, ImageCode importer, Site callee, int hops) {
    Site.Place place = callee.place();
    ImageCode own = place == null ? null : place.image();
    if (hops > MAX_HOPS
        || callee.kind() == Site.Kind.MISSING
        || callee.kind() == Site.Kind.MISSING_VDSO) {
      return Fit.POSSIBLE;
    } else if (own != null && own.exported(name) != 0 && !own.isDynamicLinker()) {
      Fit fit = byExport(name, own, callee, hops);
      if (fit != Fit.NONE) {
        return fit;
      }
    }
    if (place != null && own != null) {
      if (own.isDynamicLinker() || (own.equals(importer) && own.isStub(place.address()))) {
        return Fit.POSSIBLE;
      }
    }
    Fit best = null;
    for (Mapping mapping : space.mappings()) {
      ImageTables tables = mapping.executable() ? cache.tablesOf(mapping.binary()) : null;
      ImageCode image = tables == null ? null : tables.code();
      if (image != null && image.exported(name) != 0) {
        best = better(best == null ? Fit.NONE : best, byExport(name, image, callee, hops));
      }
    }
    return best == null ? Fit.POSSIBLE : best;
  }

  private Fit byExport(String name, ImageCode image, Site callee, int hops) {
    long entry = image.exported(name);
    return entry == FunctionSymbols.ANYWHERE ? Fit.POSSIBLE : byAddress(entry, image, callee, hops);
  }

  private static Fit better(Fit one, Fit other) {
    return one.compareTo(other) >= 0 ? one : other;
  }
}
