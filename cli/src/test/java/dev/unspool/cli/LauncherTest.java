package dev.unspool.cli;

import static dev.unspool.testing.Tools.PROJECT;
import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.run;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.cli.options.Version;
import dev.unspool.testing.Tools.Result;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
  private static final String VERSION = "unspool version " + Version.NUMBER + "\n";

  @TempDir static Path folder;
  private static Result firstUse;

  @BeforeAll
  static void startTwoAtOnceInAFreshCopy() {
    require("mvn");
    sh(
        folder,
        """
        chmod 755 . && mkdir 'a copy' && ln -s 'a copy/bin/unspool' link
        tar -C "$1" --exclude target -c bin libexec .mvn pom.xml core cli | tar -C 'a copy' -x
        """,
        PROJECT);
    firstUse = run(folder, "unset HOME; ./link version & ./link version && wait $!");
  }

  @Test
  void buildsOnceAndPrintsNothingOfItsOwnOnStdout() {
    assertThat(firstUse.output()).isEqualTo(VERSION + VERSION);
    assertThat(firstUse.err()).containsOnlyOnce("building");
  }

  @Test
  void theVersionIsTheBuilds() throws Exception {
    assertThat(Files.readString(PROJECT.resolve("pom.xml")))
        .contains("unspool-parent</artifactId>\n  <version>" + Version.NUMBER + "<");
  }

  @Test
  void startsFromItsCacheWithAnEmptyEnvironmentAndAWrongJavaHome() {
    String line =
        "cd /; env -i JAVA_HOME=/ PATH=$JAVA_HOME/bin:/usr/bin UNSPOOL_JAVA_OPTIONS=-XX:AOTMode=on"
            + " $1/link version";
    assertThat(run(folder, line, folder)).isEqualTo(new Result(0, VERSION, ""));
  }

  @Test
  void servesAUserWhoCannotWriteTheCheckout() {
    require("setpriv");
    assumeTrue(sh(folder, "id -u").equals("0\n"), "only root can become another user");
    String line =
        "chmod -R a+rX .; setpriv --reuid 65534 --regid 65534 --clear-groups env -u HOME ./link"
            + " version";
    assertThat(run(folder, line)).isEqualTo(new Result(0, VERSION, ""));
  }

  @Test
  void buildsAgainAfterAChangeButNotAfterATouch() {
    String source = "'a copy/cli/src/main/java/dev/unspool/cli/options/Version.java'";
    assertThat(run(folder, "touch " + source + "; ./link version").err()).isEmpty();
    assertThat(sh(folder, "sed -i 's/= \"/= \"9/' " + source + "; ./link version"))
        .contains("version 9");
    assertThat(run(folder, "sed -i 's/= \"9/= \"/' " + source + "; ./link version"))
        .isEqualTo(new Result(0, VERSION, ""));
  }

  @Test
  void needsNothingOnItsPathOnceBuilt() {
    assertThat(run(folder, "env -i PATH=/none ./link record -q -N -- /bin/echo hello"))
        .isEqualTo(new Result(0, "hello\n", ""));
  }

  @Test
  void aLinkOrACopyNamedPerfAnswersAsPerf() {
    sh(
        folder,
        "mkdir linked copied && ln -s ../link linked/perf && ln -s ../link linked/unspool"
            + " && cp link copied/perf");
    String version = "perf version 6.1 (unspool " + Version.NUMBER + ")\n";
    assertThat(sh(folder, "linked/perf --version")).isEqualTo(version);
    assertThat(sh(folder, "PATH=$PWD/copied:$PWD/linked perf version")).isEqualTo(version);
  }

  @Test
  void aCopyThatFindsNoUnspoolSaysSo() {
    assumeTrue(!Files.exists(Path.of("/usr/lib/unspool")), "unspool is installed");
    Result result = run(folder, "cp link lost && PATH=/none ./lost version");
    assertThat(result.status()).isOne();
    assertThat(result.err()).contains("./lost is a copy", "on PATH");
  }

  @Test
  void optionsForAProfiledJvmReachItAndNotUs() {
    String line =
        "JAVA_TOOL_OPTIONS=-XX:+UseG1GC ./link record -q -N -- sh -c 'env | grep JAVA_TOOL'";
    assertThat(run(folder, line)).isEqualTo(new Result(0, "JAVA_TOOL_OPTIONS=-XX:+UseG1GC\n", ""));
  }
}
