package dev.unspool.view.annotate;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Failure;
import dev.unspool.profile.Costs;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.symbol.Symbol;
import dev.unspool.view.Output;
import dev.unspool.view.Shares;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Where within one function the samples of one event fell. */
public final class Annotation {
  public enum Flag {
    /** The profile has the stacks, so that calls can be given their cost. */
    CHILDREN,
    SOURCE,
    INSTRUCTIONS,
    INTEL_SYNTAX
  }

  /**
   * What to annotate, and how.
   *
   * @param binaries those in which to look for the function; empty for all
   * @param metrics of which the first with samples in the function is shown
   */
  public record Options(
      String function,
      Set<String> binaries,
      List<Metric> metrics,
      Sources sources,
      Set<Flag> flags) {
    boolean has(Flag flag) {
      return flags.contains(flag);
    }
  }

  private final Profile profile;
  private final Options options;
  private final AnnotatedFunction function;
  private final Metric metric;
  private final Costs whole;
  private final List<String> notes = new ArrayList<>();
  private @Nullable SourceListing source;
  private @Nullable CodeListing code;

  /** Throws {@link Failure} unless the name fits exactly one function that has samples. */
  public Annotation(Profile profile, Names names, Options options) {
    this.profile = profile;
    this.options = options;
    function = new Search(names, options.binaries()).find(options.function());
    metric = firstEventWithSamples();
    whole = costOfFunction(metric);
    if (options.has(Flag.SOURCE)) {
      prepareSource(names);
    }
    Symbol symbol = function.symbol;
    if (symbol != null && options.has(Flag.INSTRUCTIONS)) {
      CodeListing listing =
          new CodeListing(function, symbol, names, options.has(Flag.INTEL_SYNTAX));
      code = listing.isDecoded() || source == null ? listing : null;
      if (!listing.isDecoded()) {
        notes.add("no instructions are shown: only x86 code in programs and libraries is decoded");
      }
    } else if (options.has(Flag.INSTRUCTIONS) && source == null) {
      notes.add("it is inlined, so its instructions are listed under the functions that call it");
    }
  }

  /** What is missing from the listing, and why. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  public void print(Output out, boolean hasColour) {
    Shares shares = new Shares(out, hasColour);
    boolean withChildren = options.has(Flag.CHILDREN) && metric.hasStacks();
    out.text("# ").name(function.name()).text(function.symbol == null ? " (inlined)" : "");
    out.text(" in ").name(function.binary.name()).put('\n');
    out.text("# Samples: ").unsigned(whole.total(0).samples(), 0);
    out.text(withChildren ? " in it and its callees, " : ", ");
    shares.print(whole.total(0).period(), whole.whole().period(), 0);
    out.text(" of event '").name(metric.name()).line("'. Below they make 100%.");
    Margin margin = new Margin(out, shares, profile, metric, whole.total(0).period(), withChildren);
    if (source != null) {
      source.print(margin);
    }
    if (code != null) {
      code.print(margin);
    }
  }

  private void prepareSource(Names names) {
    SourceListing listing = new SourceListing(function, names);
    if (listing.isEmpty()) {
      notes.add(function.binary.name() + " has no source lines for this function;\n" + remedy());
    } else {
      notes.addAll(listing.load(options.sources()));
      source = listing;
    }
  }

  private String remedy() {
    return switch (function.binary.kind()) {
      case KERNEL -> "name a kernel image that has debug information with --vmlinux";
      case JIT -> "a runtime gives them in a jitdump file, but not in a perf map";
      default -> "compile it with -g, or name the folder of its debug file with --debug-dir";
    };
  }

  private Metric firstEventWithSamples() {
    for (Metric candidate : options.metrics()) {
      if (costOfFunction(candidate).total(0).samples() > 0) {
        return candidate;
      }
    }
    throw new Failure(function.name() + " has no samples of the chosen event");
  }

  private Costs costOfFunction(Metric of) {
    IntIntHashMap places = new IntIntHashMap();
    for (int frame : function.frames.toArray()) {
      places.put(frame, 0);
    }
    return Margin.measure(profile, of, places);
  }
}
