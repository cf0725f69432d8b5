package dev.unspool.view.annotate;

import com.carrotsearch.hppc.IntIntHashMap;
import dev.unspool.base.Failure;
import dev.unspool.profile.Costs;
import dev.unspool.profile.InterpreterFrames;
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
    INTEL_SYNTAX,
    /** One listing, with each line of the source above its instructions. */
    INTERLEAVED
  }

  /** Hears what a line is, before it is printed. */
  public interface Lines {
    /** {@code weight} is that of the line's code and of what it calls. */
    default void costing(long weight) {}

    /** A line of the source among instructions. */
    default void source() {}
  }

  /**
   * What to annotate, and how.
   *
   * @param metrics of which the first with samples in the function is shown
   */
  public record Options(List<Metric> metrics, Sources sources, Set<Flag> flags) {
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

  /**
   * Throws {@link Failure} unless the name fits exactly one function that has samples.
   *
   * @param name null for the hottest function
   * @param binaries those in which to look for it; empty for all
   */
  public static Annotation of(
      @Nullable String name, Set<String> binaries, Profile profile, Names names, Options options) {
    Search search = new Search(names, binaries);
    AnnotatedFunction function =
        name == null ? search.hottest(profile, options.metrics()) : search.find(name);
    return new Annotation(function, profile, names, options);
  }

  /** Of a function that {@code names} has numbered. */
  public static Annotation of(int function, Profile profile, Names names, Options options) {
    Search search = new Search(names, Set.of());
    return new Annotation(
        search.numbered(function, profile, options.metrics().getFirst()), profile, names, options);
  }

  private Annotation(AnnotatedFunction function, Profile profile, Names names, Options options) {
    this.profile = function.isOfLanguage() ? InterpreterFrames.folded(profile) : profile;
    this.options = options;
    this.function = function;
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
    } else if (options.has(Flag.INSTRUCTIONS) && source == null && !function.isOfLanguage()) {
      notes.add("it is inlined, so its instructions are listed under the functions that call it");
    }
  }

  /** What is missing from the listing, and why. */
  public List<String> notes() {
    return List.copyOf(notes);
  }

  public void print(Output out, boolean hasColour) {
    out.text("# ")
        .name(function.name())
        .text(function.symbol == null && !function.isOfLanguage() ? " (inlined)" : "");
    out.text(" in ").name(function.binary.name()).put('\n');
    printSamples(out.text("# "), hasColour);
    out.line(". Below they make 100%.");
    printListings(out, hasColour, new Lines() {});
  }

  private boolean countsChildren() {
    return options.has(Flag.CHILDREN) && metric.hasStacks();
  }

  /** How many the function has, on a line that is left open. */
  public void printSamples(Output out, boolean hasColour) {
    out.text("Samples: ").unsigned(whole.total(0).samples(), 0);
    out.text(countsChildren() ? " in it and its callees, " : ", ");
    new Shares(out, hasColour).print(whole.total(0).period(), whole.whole().period(), 0);
    out.text(" of event '").name(metric.name()).put('\'');
  }

  /** Each starts with an empty line and its headings. */
  public void printListings(Output out, boolean hasColour, Lines lines) {
    Shares shares = new Shares(out, hasColour);
    Margin margin =
        new Margin(out, shares, profile, metric, whole.total(0).period(), countsChildren(), lines);
    boolean interleaves = options.has(Flag.INTERLEAVED) && code != null;
    if (source != null && !interleaves) {
      source.print(margin);
    }
    if (code != null) {
      code.print(margin, interleaves ? source : null);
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
      case LANGUAGE -> "it is native or generated, or was compiled without line numbers";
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
