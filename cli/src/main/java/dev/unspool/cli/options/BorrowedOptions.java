package dev.unspool.cli.options;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Options of another command, taken over by name, and some under other letters. */
public final class BorrowedOptions {
  /** From ours to the lender's. */
  private final Map<Option, Option> originals = new LinkedHashMap<>();

  private final List<Option> lender;

  /** {@code names} are between spaces, each as {@code NAME}, or {@code L,NAME} with a letter. */
  public BorrowedOptions(List<Option> lender, String names) {
    this.lender = lender;
    for (String entry : names.split(" ", -1)) {
      Option original = original(entry.substring(entry.indexOf(',') + 1));
      originals.put(
          original.withLetter(entry.contains(",") ? entry.charAt(0) : Option.LONG_ONLY), original);
    }
  }

  private Option original(String name) {
    return lender.stream().filter(option -> option.name().equals(name)).findFirst().orElseThrow();
  }

  public List<Option> options() {
    return List.copyOf(originals.keySet());
  }

  /** A use of any of the lender's options. */
  public Arguments.Use use(String name, String value, boolean isOn) {
    return new Arguments.Use(original(name), value, isOn);
  }

  /** The command line as the lender would have it, after some {@code defaults}. */
  public Arguments translate(Arguments arguments, List<Arguments.Use> defaults) {
    List<Arguments.Use> uses = new ArrayList<>(defaults);
    for (Arguments.Use use : arguments.uses()) {
      Option original = originals.get(use.option());
      if (original != null) {
        uses.add(new Arguments.Use(original, use.value(), use.isOn()));
      }
    }
    return new Arguments(uses, List.of());
  }
}
