package dev.unspool.view.annotate;

import dev.unspool.base.Extent;
import dev.unspool.base.Failure;
import dev.unspool.elf.Binary;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Location;
import dev.unspool.profile.Metric;
import dev.unspool.profile.Names;
import dev.unspool.profile.Profile;
import dev.unspool.symbol.Symbol;
import dev.unspool.symbol.demangle.Demangler;
import dev.unspool.symbol.demangle.Demangler.Form;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Finds the function that the user means among those of a recording's frames. */
final class Search {
  private static final int MOST_LISTED = 10;
  private static final String AT_ADDRESS = "@0x";

  /** From the closest way in which a name can fit to the loosest. */
  private enum Fit {
    EXACT,
    WITHOUT_PARAMETERS,
    WITHOUT_SCOPE_OR_SUFFIX
  }

  private final Names names;
  private final Set<String> binaries;

  /** {@code binaries} is empty to search all. */
  Search(Names names, Set<String> binaries) {
    this.names = names;
    this.binaries = binaries;
  }

  AnnotatedFunction find(String wanted) {
    List<AnnotatedFunction> physical = functions(false);
    List<AnnotatedFunction> matches = closest(physical, wanted);
    if (matches.isEmpty()) {
      matches = closest(functions(true), wanted);
    }
    if (matches.size() == 1) {
      return matches.getFirst();
    } else if (!matches.isEmpty()) {
      throw new Failure(
          "'"
              + wanted
              + "' is ambiguous; give one of these names, or choose with --dsos:"
              + list(matches));
    }
    String part = wanted.toLowerCase(Locale.ROOT);
    physical.addAll(methods(names));
    physical.removeIf(function -> !function.name().toLowerCase(Locale.ROOT).contains(part));
    throw new Failure(
        "no sample lies in or under a function named '"
            + wanted
            + (physical.isEmpty()
                ? "'; `unspool report` lists those with samples"
                : "'; these have a similar name:" + list(physical)));
  }

  /** The function with the most samples of its own. */
  AnnotatedFunction hottest(Profile profile, List<Metric> metrics) {
    List<AnnotatedFunction> all = functions(false);
    all.addAll(methods(names));
    all.removeIf(function -> function.binary.isNotSampled());
    if (all.isEmpty() || metrics.isEmpty()) {
      throw new Failure("no sample lies in a known function");
    }
    return hottestOf(all, profile, metrics.getFirst());
  }

  /** Of the symbols of a function of {@link Functions} the hottest, or else its inlined copies. */
  AnnotatedFunction numbered(int number, Profile profile, Metric metric) {
    for (boolean inlined : new boolean[] {false, true}) {
      List<AnnotatedFunction> copies =
          inlined && !names.hasInlines() ? methods(names) : functions(inlined);
      copies.removeIf(function -> function.number != number);
      if (!copies.isEmpty()) {
        return hottestOf(copies, profile, metric);
      }
    }
    throw new Failure(
        "neither the code nor the source of " + names.functions().name(number) + " is known");
  }

  private AnnotatedFunction hottestOf(
      List<AnnotatedFunction> functions, Profile profile, Metric metric) {
    long[] ofFrame = new long[names.frames().size()];
    for (int row : profile.rowsOf(metric)) {
      ofFrame[profile.leaf(row)] += profile.period(row);
    }
    return Collections.max(
        functions,
        Comparator.comparingLong(
            function ->
                Arrays.stream(function.frames.toArray()).mapToLong(frame -> ofFrame[frame]).sum()));
  }

  /** Each symbol stands alone, so that its instructions can be listed. */
  private List<AnnotatedFunction> functions(boolean inlined) {
    return functions(
        inlined ? names.withInlines() : names,
        inlined,
        binary -> inlined || binary.kind() != Binary.Kind.LANGUAGE);
  }

  /** A method of Java or Python has no code of its own, and is found as an inlined function is. */
  private List<AnnotatedFunction> methods(Names source) {
    return functions(source, true, binary -> binary.kind() == Binary.Kind.LANGUAGE);
  }

  private List<AnnotatedFunction> functions(
      Names source, boolean inlined, Predicate<Binary> isSearched) {
    Functions model = source.functions();
    Map<String, AnnotatedFunction> found = new LinkedHashMap<>();
    for (int frame = 0; frame < names.frames().size(); frame++) {
      Binary binary = names.frames().binary(frame);
      if ((!binaries.isEmpty() && !binary.isAmong(binaries)) || !isSearched.test(binary)) {
        continue;
      }
      int[] numbers = model.of(frame);
      for (int depth = 0; depth < (inlined ? numbers.length : 1); depth++) {
        int number = numbers[depth];
        String shown = model.name(number);
        Symbol symbol = inlined ? null : symbolOf(frame, shown);
        String mangled =
            symbol != null ? symbol.name() : inlined ? model.source(frame, depth).function() : null;
        if (mangled != null) {
          String key =
              binary.number() + " " + number + " " + (symbol == null ? mangled : symbol.start());
          found
              .computeIfAbsent(
                  key, _ -> new AnnotatedFunction(number, shown, binary, mangled, symbol))
              .frames
              .add(frame);
        }
      }
    }
    return new ArrayList<>(found.values());
  }

  /** One is made up for a stripped function. */
  private @Nullable Symbol symbolOf(int frame, String shown) {
    Location at = names.of(frame);
    Extent code = at.symbol() != null ? null : names.extent(at.binary(), at.address());
    return code == null ? at.symbol() : new Symbol(shown, code.start(), code.end() - code.start());
  }

  private static List<AnnotatedFunction> closest(List<AnnotatedFunction> functions, String wanted) {
    List<AnnotatedFunction> matches = new ArrayList<>();
    for (Fit fit : Fit.values()) {
      for (AnnotatedFunction function : functions) {
        if (fits(function, wanted, fit)) {
          matches.add(function);
        }
      }
      if (!matches.isEmpty()) {
        break;
      }
    }
    return matches;
  }

  private static boolean fits(AnnotatedFunction function, String wanted, Fit fit) {
    return switch (fit) {
      case EXACT ->
          wanted.equals(function.mangled)
              || wanted.equals(function.name())
              || wanted.equals(function.shownName)
              || (wanted.contains(AT_ADDRESS) && wanted.equals(withAddress(function)));
      case WITHOUT_PARAMETERS ->
          Demangler.isAmong(Demangler.demangle(function.mangled, Form.NAME), Set.of(wanted));
      case WITHOUT_SCOPE_OR_SUFFIX -> {
        String brief = "::" + Demangler.demangle(function.mangled, Form.SHORT);
        String tail = "::" + wanted;
        // A suffix is a version, as in memcpy@@GLIBC_2.14, or a clone's, as in parse.part.0.
        yield brief.endsWith(tail)
            || brief.contains(tail + "@@")
            || brief.startsWith(tail + ".")
            || (function.isOfLanguage() && function.mangled.endsWith("." + wanted));
      }
    };
  }

  /** Static functions of one binary can share a name. */
  private static String withAddress(AnnotatedFunction function) {
    Symbol symbol = function.symbol;
    return symbol == null
        ? function.isOfLanguage() ? function.shownName : function.name()
        : function.name()
            + AT_ADDRESS
            + Long.toHexString(FunctionBytes.shown(function.binary, symbol.start()));
  }

  private static String list(List<AnnotatedFunction> functions) {
    StringBuilder text = new StringBuilder();
    for (AnnotatedFunction function :
        functions.subList(0, Math.min(functions.size(), MOST_LISTED))) {
      String name = function.name();
      boolean isShared =
          functions.stream().filter(other -> other.mangled.equals(function.mangled)).count() > 1;
      text.append("\n  ").append(isShared ? withAddress(function) : name);
      text.append("  in ").append(function.binary.name());
    }
    if (functions.size() > MOST_LISTED) {
      text.append("\n  and ").append(functions.size() - MOST_LISTED).append(" more");
    }
    return text.toString();
  }
}
