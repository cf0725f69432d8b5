package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static dev.unspool.testing.Tools.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.testing.Tools.Result;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** That checks/edges passes true stacks, and fails those in which a frame was tampered with. */
class EdgesCheckTest {
  private static final String LIBRARY =
      """
      static void chosen(void) { for (long i = 300000000; i; i--) __asm__ volatile(""); }
      static void *resolve(void) { return chosen; }
      void spin(void) __attribute__((ifunc("resolve")));
      """;

  /** The stacks are chosen, inner, middle, outer, main: dispatch leaves by a tail call. */
  private static final String PROGRAM =
      """
      #define KEEP __attribute__((noipa))
      volatile int sink;
      void spin(void);
      KEEP void inner(void) { spin(); sink++; }
      KEEP void dispatch(int n) {
        switch (n) {
          case 0: sink += 3; break;
          case 1: inner(); break;
          case 2: sink *= 5; break;
          case 3: sink ^= 7; break;
          case 4: sink /= 9; break;
          case 5: sink <<= 2; break;
        }
      }
      KEEP void middle(int n) { dispatch(n); sink++; }
      KEEP void outer(int n) { middle(n); sink++; }
      int main(int count, char **words) { outer(count); return 0; }
      """;

  @TempDir static Path folder;

  @BeforeAll
  static void record() {
    require("gcc", "python3");
    assumeTrue(
        run(folder, "/usr/bin/python3 -c 'import capstone, elftools'").status() == 0,
        "python3-capstone or python3-pyelftools is not installed");
    assumeTrue(sh(folder, "uname -m").equals("x86_64\n"), "jump tables are read on x86-64 only");
    write(folder, "spin.c", LIBRARY);
    write(folder, "calls.c", PROGRAM);
    sh(
        folder,
        "gcc -O2 -shared -fPIC -o libspin.so spin.c && gcc -O2 -o calls calls.c $PWD/libspin.so"
            + " && unspool record -N -g -e cpu-clock:u ./calls");
  }

  /** The check's answer when the output of `script` has gone through a program for sed. */
  private static Result check(String edit, String options) {
    write(folder, "edit.sed", edit);
    write(folder, "tampering", "#!/bin/sh\nunspool \"$@\" | sed -E -f edit.sed\n");
    return run(
        folder,
        "chmod +x tampering; UNSPOOL=./tampering $1/checks/edges perf.data " + options,
        PROJECT);
  }

  private static String findings(String edit) {
    Result result = check(edit, "--max-impossible 50");
    assertThat(result.status()).as(result.out() + result.err()).isOne();
    return result.out().replaceAll("\\+0x\\w+| \\(\\S+\\)", "").replaceAll("\\s+", " ");
  }

  @Test
  void trueStacksPassThroughATailCallAStubAndAnIfunc() {
    // Five of the seven edges are direct calls. The C library reaches main by pointers.
    assertThat(check("", "--max-impossible 0 --min-whole 90 --min-judged 65").output())
        .contains("\n0 stacks (0.000%) have an impossible edge");
  }

  @Test
  void aSkippedCallerFails() {
    assertThat(findings("/ middle\\+/d"))
        .contains("outer table calls middle, which cannot reach inner table first in sample ");
  }

  @Test
  void aJumpTableDoesNotExcuseASkippedCaller() {
    assertThat(findings("/ inner\\+/d"))
        .contains("middle table calls dispatch, which cannot reach chosen sampled");
  }

  @Test
  void anInventedCallerFailsEvenIfItCallsThroughThePlt() {
    assertThat(findings("/ inner\\+/p"))
        .contains("inner table calls spin, which cannot reach inner table");
  }

  @Test
  void aCallerThatFollowsNoCallFails() {
    String start = sh(folder, "nm calls | awk '$3 == \"outer\" { print $1 }'").strip();
    assertThat(findings("/ outer\\+/s/calls\\+0x\\w+/calls+0x" + start + "/"))
        .contains("outer table follows no call");
  }

  @Test
  void cutStacksAndUnjudgedEdgesMissTheirThresholds() {
    Result cut = check("s/end=root/end=no-table/", "--min-whole 90");
    assertThat(cut.status()).isOne();
    assertThat(cut.out()).contains(" 0.00% whole; other ends: no-table ");
    assertThat(check("s,/calls\\+,/gone+,", "--min-judged 65").status()).isOne();
  }
}
