package dev.unspool.cli;

import static dev.unspool.linux.SystemError.EACCES;
import static dev.unspool.linux.SystemError.ENOENT;
import static dev.unspool.linux.SystemError.ENOSYS;
import static dev.unspool.linux.SystemError.EPERM;
import static dev.unspool.record.event.Access.ALLOWED;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.record.event.Access;
import dev.unspool.record.event.Access.Settings;
import dev.unspool.record.event.Access.Trials;
import dev.unspool.view.Output;
import dev.unspool.view.doctor.Diagnosis;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DoctorTest {
  private static final Trials USER_CODE_ONLY = new Trials(ALLOWED, EACCES, EACCES, ENOENT, ENOENT);

  @TempDir Path folder;

  @Test
  void agreesWithTheRecorder() {
    assertAgreement("");
  }

  @Test
  void agreesWithTheRecorderForAnOrdinaryUser() {
    require("setpriv");
    assumeTrue(sh(folder, "id -u").equals("0\n"), "only root can give up its privileges");
    assertAgreement("setpriv --bounding-set -all --inh-caps -all");
  }

  private void assertAgreement(String user) {
    String diagnosis = sh(folder, "ulimit -l 64 -n 999; " + user + " unspool doctor");
    assertThat(diagnosis)
        .contains("paranoid is " + sh(folder, "cat /proc/sys/kernel/perf_event_paranoid").strip())
        .contains("yes  your own programs", "low  open files          999;");
    Map.of(
            "kernel frames", "cpu-clock:k",
            "hardware counters", "instructions:u",
            "branch records", "cycles/branch_type=any/u")
        .forEach(
            (ability, event) -> {
              boolean works =
                  run(folder, user + " unspool record -N -e $1 -- true", event).status() == 0;
              assertThat(diagnosis).contains((works ? "yes  " : "no   ") + ability);
            });
    boolean hides = sh(folder, user + " tail -n 1 /proc/kallsyms").startsWith("0000000000000000");
    assertThat(diagnosis).contains((hides ? "no " : "yes") + "  kernel symbols");
  }

  @Test
  void namesTheHighestLevelThatAllowsEachThing() {
    assertThat(diagnosis(USER_CODE_ONLY, settings(2, 1, false)))
        .containsPattern("no   kernel frames.*\n.*paranoid=1, or run as root or with CAP_PERFMON")
        .containsPattern("no   the whole machine.*\n.*paranoid=0,")
        .containsPattern("no   kernel symbols.*\n.*kptr_restrict=0 .*paranoid=1, .*CAP_SYSLOG");
  }

  @Test
  void offersNoCapabilityThatWouldNotHelp() {
    assertThat(diagnosis(refused(EACCES), settings(4, 2, false)))
        .containsPattern("no   your own programs.*\n.*paranoid=2, .*CAP_SYS_ADMIN")
        .containsPattern("hardware counters.*\n *Unknown")
        .doesNotContain("CAP_PERFMON", "CAP_SYSLOG");
  }

  @Test
  void tellsAContainerFromAKernelWithoutEvents() {
    assertThat(diagnosis(refused(EPERM), settings(2, 0, true)))
        .containsPattern("your own programs.*\n.*seccomp.*\n.*--cap-add PERFMON");
    assertThat(diagnosis(refused(ENOSYS), settings(2, 0, false))).contains("CONFIG_PERF_EVENTS");
    assertThat(diagnosis(refused(EACCES), settings(-1, 0, false)))
        .contains("SELinux")
        .doesNotContain("sysctl");
  }

  @Test
  void theWholeMachineTakesPrivilegeOrLevelZero() {
    Trials privileged = new Trials(ALLOWED, ALLOWED, ALLOWED, ALLOWED, ALLOWED);
    Trials ordinary = new Trials(ALLOWED, ALLOWED, EACCES, ALLOWED, ALLOWED);
    assertThat(diagnosis(privileged, settings(2, 0, false))).contains("yes  the whole machine");
    assertThat(diagnosis(ordinary, settings(1, 0, false))).contains("no   the whole machine");
    assertThat(diagnosis(ordinary, settings(0, 0, false)))
        .contains("yes  the whole machine", "yes  hardware counters", "yes  branch records")
        .doesNotContain("  low  ");
  }

  @Test
  void saysHowToRaiseALowLimit() {
    assertThat(diagnosis(USER_CODE_ONLY, new Settings(2, 0, 750, 127, 516, 64 << 10, 4096, false)))
        .containsPattern("low  sample rate +750 Hz\n.*\n.*perf_event_max_sample_rate=")
        .containsPattern("low  memory for rings +516 KB a CPU, and 64 KB more.*\n.*ulimit -l")
        .containsPattern("low  open files +4096.*\n.*ulimit -Hn");
  }

  @Test
  void tellsWhichSourceAUserGets() {
    assertThat(diagnosis(refused(EPERM), settings(2, 0, true), null))
        .containsPattern("yes  your own programs .*by stopping threads")
        .containsPattern("no   perf events.*\n.*seccomp");
    assertThat(diagnosis(USER_CODE_ONLY, settings(2, 0, false)))
        .containsPattern("yes  your own programs .*from perf events")
        .containsPattern("no   stopping threads.*\n *ptrace is denied");
  }

  private static Trials refused(int errno) {
    return new Trials(errno, errno, errno, errno, errno);
  }

  private static Settings settings(int paranoid, int kptrRestrict, boolean seccomp) {
    return new Settings(paranoid, kptrRestrict, 100_000, 127, 516, 8 << 20, 1 << 20, seccomp);
  }

  private static String diagnosis(Trials trials, Settings settings) {
    return diagnosis(trials, settings, "ptrace is denied");
  }

  private static String diagnosis(Trials trials, Settings settings, String stopFault) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    Output out = new Output(bytes, false);
    new Diagnosis(new Access("Linux", trials, settings, false, null, stopFault), out).print();
    out.flush();
    return bytes.toString(StandardCharsets.UTF_8);
  }
}
