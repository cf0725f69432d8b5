package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Programs whose stacks invite a wrong guess, recorded with the default options. */
class DoubtfulStacksTest {
  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    require("gcc");
    sh(folder, "gcc -O1 -o doubtful $1/cli/src/test/resources/dev/unspool/cli/doubtful.c", PROJECT);
  }

  /** Each as its functions, the innermost first, and then its end. */
  private static List<String> stacksOf(String mode) {
    sh(folder, "unspool record -N -e cpu-clock:u -g ./doubtful " + mode);
    return Stacks.printedBy("unspool script", "ip,sym,end", folder).stream()
        .map(stack -> stack.replaceAll("end=(\\S+) (.*)", "$2 $1"))
        .toList();
  }

  @Test
  void generatedCodeIsCrossedByItsInstructionsWithOrWithoutAFramePointer() {
    assertThat(Stacks.startingIn("spin", stacksOf("generated")))
        .hasSizeGreaterThan(100)
        .allMatch(stack -> stack.matches("spin \\[unknown] inner \\[unknown] outer main .* root"));
  }

  @Test
  void aFibersEntryIsARootAndASwitchIsNone() {
    List<String> stacks = stacksOf("fibers");
    assertThat(Stacks.startingIn("spin", stacks)).isNotEmpty().containsOnly("spin fiber root");
    assertThat(Stacks.startingIn("_*swapcontext", stacks))
        .isNotEmpty()
        .allMatch(
            stack -> stack.matches("\\w+ (stack-switch|fiber root|fibers main .*_start root)"));
  }

  @Test
  void aStackIsNotCompletedFromWhatTheThreadDidNext() {
    List<String> stacks = Stacks.startingIn("spin", stacksOf("returned"));
    assertThat(stacks)
        .hasSizeGreaterThan(30)
        .allMatch(stack -> stack.matches("spin wide (dump-exhausted|works main .* root)"));
  }
}
