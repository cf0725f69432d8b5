package dev.unspool.cli.reading;

import dev.unspool.cli.options.Arguments;
import dev.unspool.cli.terminal.Console;
import dev.unspool.input.Input;
import dev.unspool.profile.Names;
import dev.unspool.profile.StackHealth;
import dev.unspool.view.stacks.MissingWarning;
import dev.unspool.view.stacks.StackWarning;

/** What is said on stderr about an input, after the output that it bears on. */
public record Warnings(Arguments arguments, Console console, Input input) {
  /** To be called once the input has been read. */
  public void ofDamage() {
    console.out().flush();
    for (String warning : input.warnings()) {
      console.tell(input.title() + ": " + warning);
    }
  }

  /** Lists the files that were needed and not found. To be called when all names have been. */
  void ofMissingFiles() {
    console.out().flush();
    for (String warning : MissingWarning.of(input.missingFiles())) {
      console.tell(warning);
    }
  }

  /** Speaks if many stacks are cut or false. */
  void of(StackHealth health, Names names) {
    String warning = StackWarning.of(health, names);
    if (warning != null && !arguments.has(InputOptions.STRICT)) { // --strict cuts stacks on purpose
      console.tell(warning);
    }
  }
}
