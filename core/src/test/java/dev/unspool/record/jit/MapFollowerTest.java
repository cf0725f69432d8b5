package dev.unspool.record.jit;

import static dev.unspool.testing.Tools.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.FileStat;
import dev.unspool.linux.EventClock;
import dev.unspool.linux.Host;
import dev.unspool.perfdata.PerfMaps;
import dev.unspool.perfdata.PerfMaps.Growth;
import dev.unspool.record.jit.MapFollower.Position;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class MapFollowerTest {
  @TempDir Path dir;
  private final EventClock clock = new EventClock(Host.CLOCK_MONOTONIC);
  private MapFollower follower = new MapFollower(clock, 0, Position.START);

  /** Gives a time before the look. */
  private long lookAfter(String command) {
    sh(dir, command);
    long before = clock.now();
    follower.look(dir + "/map", () -> true);
    return before;
  }

  private String text() {
    return UTF_8.decode(follower.copy("", PerfMaps.NEVER).content()).toString();
  }

  private Growth last() {
    return follower.copy("", PerfMaps.NEVER).growth().getLast();
  }

  @Test
  void anAppendedLineCameSinceTheLastLook() {
    lookAfter("echo 10 8 a >map");
    assertThat(last().after()).isZero();
    long idle = lookAfter("true");
    lookAfter("echo 10 8 b >>map");

    assertThat(last().after()).isBetween(idle, last().by());
    assertThat(text()).isEqualTo("10 8 a\n10 8 b\n");
  }

  @Test
  void aBufferedLineCameSinceTheLastWrite() {
    lookAfter("printf '10 8 a\\n10 8' >map");
    long idle = lookAfter("true");
    lookAfter("echo ' b' >>map");

    assertThat(last().after()).isPositive().isLessThan(idle);
    assertThat(text()).isEqualTo("10 8 a\n10 8 b\n");
  }

  @Test
  void ofAMapThatIsWrittenAnewOnlyTheChangesCount() {
    lookAfter("printf '10 8 a\\n20 8 same\\n' >map");
    lookAfter("printf '0x14 0x8 b\\n20 8 same\\n' >map");
    long idle = lookAfter("true");
    lookAfter("printf '10 8 a\\n20 8 same\\n' >map");

    assertThat(last().after()).isLessThan(idle);
    assertThat(text()).isEqualTo("10 8 a\n20 8 same\n0x14 0x8 b\n10 8 a\n");
  }

  @Test
  void whatWasThereBeforeTheProcessIsLeftOut() {
    follower = new MapFollower(clock, FileStat.now(), Position.START);
    lookAfter("echo 10 8 old >map; touch -d '1 minute ago' map");
    lookAfter("echo 20 8 new >>map");

    assertThat(text()).isEqualTo("20 8 new\n");
  }

  @Test
  void whatASuccessorWroteIsLeftToIt() {
    lookAfter("echo 10 8 own >map");
    long exec = clock.now();
    lookAfter("echo 20 8 next >>map");

    assertThat(follower.copy("", exec).content()).isEqualTo(UTF_8.encode("10 8 own\n"));
    follower = new MapFollower(clock, 0, follower.positionAt(exec));
    lookAfter("true");
    assertThat(text()).isEqualTo("20 8 next\n");
  }
}
