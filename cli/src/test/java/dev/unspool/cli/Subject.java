package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The program that the recorder's tests record, which has no frame pointers. */
final class Subject {
  static final String RECORD = "unspool record -N ";
  static final String ROOT = " main __libc_start_call_main __libc_start_main\\S* _start";

  private Subject() {}

  /** Builds ./subject, statically, so that every frame has a name. */
  static void build(Path folder) {
    require("gcc", "perf");
    sh(
        folder,
        "gcc -O1 -static -pthread -fno-optimize-sibling-calls -fomit-frame-pointer -Wl,--build-id"
            + " -o subject $1/cli/src/test/resources/dev/unspool/cli/subject.c",
        PROJECT);
  }

  /** The number that a pattern's group matches. */
  static long number(String pattern, String text) {
    Matcher matcher = Pattern.compile(pattern).matcher(text);
    assertThat(matcher.find()).as("%s in %s", pattern, text).isTrue();
    return Long.parseLong(matcher.group(1));
  }
}
