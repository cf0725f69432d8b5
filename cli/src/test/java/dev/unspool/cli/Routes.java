package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.End;
import dev.unspool.Frame;
import dev.unspool.Recording;
import dev.unspool.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Judges the stacks of the programs in {@code languages}. Under {@code travel} each takes routes in
 * turn, which are chains of the functions {@code route_NAME_1}, {@code route_NAME_2} and so on. So
 * frames from another moment show as a mixture of routes.
 */
final class Routes {
  static final Path PROGRAMS = PROJECT.resolve("cli/src/test/resources/dev/unspool/cli/languages");

  private static final Pattern STAGE = Pattern.compile("(?:.*\\.)?(?:route_([a-z]+)_(\\d)|travel)");

  private Routes() {}

  static List<Sample> samplesOf(Path recording) throws IOException {
    List<Sample> samples = new ArrayList<>();
    Recording.open(recording).forEach(samples::add);
    return samples;
  }

  /** The functions of a sample from its root, between spaces. */
  static String stackOf(Sample sample) {
    return String.join(" ", sample.frames().reversed().stream().map(Frame::function).toList());
  }

  static List<Sample> having(String function, List<Sample> samples) {
    return samples.stream()
        .filter(sample -> sample.frames().stream().anyMatch(at -> at.function().equals(function)))
        .toList();
  }

  static Frame frameOf(String function, Sample sample) {
    return sample.frames().stream().filter(at -> at.function().equals(function)).findFirst().get();
  }

  /** The line of a program that has this text. */
  static int lineOf(String program, String text) throws IOException {
    List<String> lines = Files.readAllLines(PROGRAMS.resolve(program));
    return 1 + lines.stream().map(line -> line.contains(text)).toList().indexOf(true);
  }

  /** No stack is false, and this share of those on a route are whole. */
  static void assertTrue(List<Sample> samples, double wholeShare) {
    int onRoutes = 0;
    List<String> cut = new ArrayList<>();
    for (Sample sample : samples) {
      List<Matcher> stages =
          sample.frames().reversed().stream()
              .map(frame -> STAGE.matcher(frame.function()))
              .filter(Matcher::matches)
              .toList();
      List<Integer> levels =
          stages.stream()
              .map(at -> at.group(2) == null ? 0 : Integer.parseInt(at.group(2)))
              .toList();
      assertThat(stages.stream().map(at -> at.group(1)).filter(Objects::nonNull).distinct())
          .as(stackOf(sample))
          .hasSizeLessThan(2);
      assertThat(levels).as(stackOf(sample)).isSorted().doesNotHaveDuplicates();
      onRoutes += levels.isEmpty() ? 0 : 1;
      if (!levels.isEmpty() && sample.end() == End.ROOT) {
        assertThat(levels).as(stackOf(sample)).hasSize(levels.getLast() + 1);
      } else if (!levels.isEmpty()) {
        cut.add(sample.end() + " " + stackOf(sample));
      }
    }
    assertThat(onRoutes).as("samples on a route").isGreaterThan(50);
    assertThat(cut).hasSizeLessThanOrEqualTo((int) (onRoutes * (1 - wholeShare)));
  }
}
