package dev.unspool.cli;

import java.util.Locale;

/** The subcommands, in the order of the help. Only the one that runs is loaded. */
enum Commands {
  SCRIPT("print each sample with its stack");

  final String summary;

  Commands(String summary) {
    this.summary = summary;
  }

  String label() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }

  Command create() {
    return switch (this) {
      case SCRIPT -> new ScriptCommand();
    };
  }
}
