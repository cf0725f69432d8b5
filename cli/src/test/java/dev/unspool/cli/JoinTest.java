package dev.unspool.cli;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Stacks that are deeper than their dumps. */
class JoinTest {
  /** In `twins`, the leaf alone tells which of two callers with equal frames is the true one. */
  private static final String PROGRAM =
      """
      #include <stdlib.h>
      #include <string.h>
      #define FN __attribute__((noipa))
      #define SPIN(n) for (long i = (n); i; i--) __asm__ volatile("")
      #define AFTER __asm__ volatile("" ::: "memory")
      static void (*leaf)(void);
      static long steps = 1500000000;
      FN void for_left(void) { SPIN(steps); }
      FN void for_right(void) { SPIN(steps); }
      FN void down(int depth) { volatile char pad[16]; pad[0] = 0; depth ? down(depth - 1) : leaf(); AFTER; }
      FN void wide(int size) { char pad[size]; memset(pad, 1, size); leaf(); __asm__ volatile("" :: "r"(pad) : "memory"); }
      FN void middle(int size) { wide(size); AFTER; }
      FN void left(int size) { leaf = for_left; middle(size); AFTER; }
      FN void right(int size) { leaf = for_right; middle(size); AFTER; }
      FN void stairs(int count) { volatile char pad[3500]; pad[0] = 0; SPIN(steps); count ? stairs(count - 1) : leaf(); AFTER; }
      int main(int argc, char **argv) {
        leaf = for_left;
        if (!strcmp(argv[1], "deep")) down(5000);
        if (!strcmp(argv[1], "wide")) left(100000);
        if (!strcmp(argv[1], "phases")) steps = 3000000000, left(100000), right(100000);
        for (int i = 0; i < 8 && !strcmp(argv[1], "rare"); i++) steps = 300000000, left(100000), steps = 2000000, right(100000);
        if (!strcmp(argv[1], "steps")) steps = 200000000, leaf = for_right, stairs(2);
        if (!strcmp(argv[1], "twins")) {
          steps = atol(argv[2]);
          for (long left_over = 3000000000; left_over > 0; left_over -= steps) (left_over / steps + (rand() % 4 == 0)) % 2 ? left(100000) : right(100000);
        }
        return 0;
      }
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void build() {
    require("gcc", "perf");
    write(folder, "deep.c", PROGRAM);
    sh(folder, "gcc -O1 -o deep deep.c");
  }

  private static List<String> record(String options) {
    sh(folder, "unspool record -N -e cpu-clock:u -g " + options);
    return Stacks.startingIn("for_left|for_right", Stacks.printedBy("unspool script", folder));
  }

  @Test
  void aRecursionOfFiveThousandReachesMain() {
    String whole = "for_left " + "down ".repeat(5001) + "main ";
    List<String> stacks = record("-F 199 ./deep deep");
    assertThat(stacks).hasSizeGreaterThan(40).allMatch(stack -> stack.startsWith(whole));
  }

  @Test
  void aFrameOfAHundredKilobytesReachesMainAndItsCallersAreMarked() {
    assertThat(record("./deep wide"))
        .hasSizeGreaterThan(200)
        .allMatch(stack -> stack.startsWith("for_left wide middle left main "));
    assertThat(sh(folder, "unspool script -F ip,sym,origin"))
        .contains(" wide table\n", " middle read-later\n", " middle joined\n");
    assertThat(Stacks.startingIn("for_left", Stacks.printedBy("unspool script --strict", folder)))
        .containsOnly("for_left wide");
  }

  @Test
  void longPhasesUnderDifferentCallersAreToldApart() {
    List<String> stacks = record("./deep phases");
    assertThat(stacks)
        .noneMatch(stack -> stack.matches("for_left .* right .*|for_right .* left .*"));
    assertThat(stacks)
        .filteredOn(stack -> stack.contains(" main "))
        .hasSizeGreaterThan(stacks.size() * 8 / 10);
  }

  @Test
  void aBriefSecondCallerIsNotTakenForTheUsualOne() {
    List<String> stacks = record("./deep rare");
    assertThat(stacks)
        .noneMatch(stack -> stack.matches("for_left .* right .*|for_right .* left .*"));
    assertThat(stacks)
        .filteredOn(stack -> stack.contains(" left main "))
        .hasSizeGreaterThan(stacks.size() / 2);
  }

  @Test
  void joiningCanBeTurnedOff() {
    assertThat(record("--no-join ./deep wide")).containsOnly("for_left wide");
    assertThat(sh(folder, "unspool stacks")).contains("dump-exhausted in wide, deep");
  }

  @ParameterizedTest
  @ValueSource(longs = {100_000, 5_000_000, 50_000_000, 250_000_000})
  void twoCallersThatReachOneDepthAreNotMixedUp(long stepsPerCall) {
    List<String> stacks = record("./deep twins " + stepsPerCall);
    assertThat(stacks).hasSizeGreaterThan(200);
    assertThat(stacks.stream().filter(s -> s.matches("for_left .* right .*|for_right .* left .*")))
        .isEmpty();
  }

  @Test
  void storedDumpsAreJoinedOnlyOnRequest() {
    sh(
        folder,
        "perf record --no-bpf-event -N -e cpu-clock:u -F 499 --call-graph dwarf,8192 ./deep steps");
    assertThat(Stacks.startingIn("for_right", Stacks.printedBy("unspool script", folder)))
        .containsOnly("for_right stairs stairs stairs");
    assertThat(Stacks.startingIn("for_right", Stacks.printedBy("unspool script --join", folder)))
        .isNotEmpty()
        .allMatch(stack -> stack.matches("for_right stairs stairs stairs main .*_start"));
  }
}
