package dev.unspool.fuzz;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.record.event.MadeMachine;
import dev.unspool.symbol.demangle.Demangler;
import java.nio.file.Path;

/** Drives the parsers of short texts. */
final class Words {
  private Words() {}

  static void symbol(byte[] input) {
    for (Demangler.Form form : Demangler.Form.values()) {
      Demangler.demangle(Text.decode(input), form);
    }
  }

  static void events(byte[] input) {
    String list = Text.decode(input);
    try {
      if (list.indexOf('\0') < 0) { // as in every argument
        Machine.MADE.plan(list.length() % 4 == 0 ? "hybrid" : "plain", list);
      }
    } catch (Failure _) {
      // allowed
    }
  }

  private static final class Machine {
    static final MadeMachine MADE = new MadeMachine(Path.of(System.getProperty("machine")));
  }
}
