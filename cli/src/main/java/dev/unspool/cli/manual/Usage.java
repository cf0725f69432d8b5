package dev.unspool.cli.manual;

import dev.unspool.cli.options.Option;
import java.util.List;

/** What a command says of itself. */
public record Usage(
    String name, String summary, String operands, List<Option> options, String examples) {
  /** What a shell can offer for an option's value. */
  enum Offer {
    FILE,
    FOLDER,
    EVENT,
    /** One of the words of a value that is named like {@code llvm|gcc|bolt}. */
    CHOICE,
    NOTHING
  }

  String arguments() {
    return ((options.isEmpty() ? "" : "[OPTIONS] ") + operands).strip();
  }

  /** Whether its operands are a command line, whose words are not ours to complete. */
  boolean runsACommand() {
    return operands.contains("COMMAND");
  }

  Offer offerFor(Option option) {
    String value = option.valueName();
    if (value.contains("FILE") || option.name().equals("input") || option.name().equals("output")) {
      return Offer.FILE;
    } else if (value.contains("DIR")) {
      return Offer.FOLDER;
    } else if (value.matches("[a-z|]+") && value.contains("|")) {
      return Offer.CHOICE;
    }
    return runsACommand() && option.name().equals("event") ? Offer.EVENT : Offer.NOTHING;
  }
}
