package dev.unspool.spark;

import static java.util.Map.entry;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.spark.launcher.JavaModuleOptions;

/** A standalone master and two workers of one core each, all on the loopback interface. */
final class Cluster implements AutoCloseable {
  static final Path JAR = Tools.PROJECT.resolve("spark/target/unspool-spark.jar");
  static final String JAVA = System.getProperty("java.home") + "/bin/java";

  private static final Path LOGS = JAR.getParent();
  private static final String LOOPBACK = "127.0.0.1";
  static final String QUICK_START =
      "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC -XX:+UnlockDiagnosticVMOptions"
          + " -XX:-BytecodeVerificationRemote";
  private static final int LIMIT_SECONDS = 240;

  /** The cluster must get these from {@link #JAR}. */
  private static final Pattern OURS = Pattern.compile("/(unspool|hppc|iced|jspecify)-[^/]*$");

  private final Path home;
  private final String classPath;
  private final List<Process> started = new CopyOnWriteArrayList<>();
  private final List<Process> workers = new ArrayList<>();
  private final Thread onExit = new Thread(this::killAll);
  private String url;

  interface Condition {
    boolean holds() throws IOException;
  }

  /** The jars on this class path stand in for Spark's distribution. */
  Cluster(Path home) throws IOException {
    this.home = home;
    classPath =
        Arrays.stream(System.getProperty("java.class.path").split(":", -1))
            .filter(entry -> entry.endsWith(".jar") && !OURS.matcher(entry).find())
            .collect(Collectors.joining(":"));
    Files.createDirectories(home.resolve("jars"));
    Tools.write(home, "RELEASE", "");
    Runtime.getRuntime().addShutdownHook(onExit);
  }

  void start() throws IOException, InterruptedException {
    daemon("master", "master.Master");
    Matcher announced = Pattern.compile("Starting Spark master at (spark://\\S+)\n").matcher("");
    await("the master", () -> announced.reset(log("master")).find());
    url = announced.group(1);
    for (String name : List.of("worker1", "worker2")) {
      String folder = home.resolve(name).toString();
      workers.add(daemon(name, "worker.Worker", "-c", "1", "-m", "1g", "-d", folder, url));
    }
  }

  /** For a driver. */
  Map<String, String> settings() {
    return Map.ofEntries(
        entry("spark.master", url),
        entry("spark.driver.host", LOOPBACK),
        entry("spark.driver.bindAddress", LOOPBACK),
        entry("spark.ui.enabled", "false"),
        entry("spark.executor.memory", "512m"),
        entry("spark.executor.extraJavaOptions", QUICK_START),
        entry("spark.cores.max", "2"),
        entry("spark.locality.wait", "0"),
        entry("spark.scheduler.minRegisteredResourcesRatio", "1"),
        entry("spark.scheduler.maxRegisteredResourcesWaitingTime", LIMIT_SECONDS + "s"));
  }

  /** Runs what {@code spark-submit} runs. Its output is in {@code log("submit")}. */
  Process submit(List<String> arguments) throws IOException {
    List<String> words = new ArrayList<>();
    settings().forEach((name, value) -> words.addAll(List.of("--conf", name + "=" + value)));
    words.add(JAR.toString());
    words.addAll(arguments);
    return run("submit", "SparkSubmit", words);
  }

  List<Process> workers() {
    return workers;
  }

  String log(String name) throws IOException {
    return Files.readString(LOGS.resolve(name + ".log"));
  }

  /** Kills a process and all below it, without warning. */
  static void kill(Process process) {
    List<ProcessHandle> below = process.descendants().toList();
    process.destroyForcibly().onExit().join();
    below.forEach(ProcessHandle::destroyForcibly);
  }

  static void await(String what, Condition condition) throws IOException, InterruptedException {
    Instant limit = Instant.now().plusSeconds(LIMIT_SECONDS);
    while (!condition.holds()) {
      assertThat(Instant.now()).as("the wait for %s", what).isBefore(limit);
      Thread.sleep(50);
    }
  }

  private Process daemon(String name, String type, String... more) throws IOException {
    List<String> words = new ArrayList<>(List.of("-h", LOOPBACK, "-p", "0", "--webui-port", "0"));
    words.addAll(List.of(more));
    return run(name, type, words);
  }

  private Process run(String name, String type, List<String> words) throws IOException {
    List<String> line = new ArrayList<>(List.of(JAVA, "-Xmx512m", "-cp", classPath));
    line.addAll(List.of(QUICK_START.split(" ", -1)));
    line.addAll(List.of(JavaModuleOptions.defaultModuleOptionArray()));
    line.addAll(List.of("-Dspark.master.rest.enabled=false", "-Djava.io.tmpdir=" + home));
    line.add("org.apache.spark.deploy." + type);
    line.addAll(words);
    ProcessBuilder builder = new ProcessBuilder(line).directory(home.toFile());
    Map<String, String> environment = builder.environment();
    environment.keySet().retainAll(List.of("PATH"));
    environment.put("JAVA_HOME", System.getProperty("java.home"));
    environment.put("SPARK_HOME", home.toString());
    environment.put("SPARK_DIST_CLASSPATH", classPath);
    environment.put("SPARK_SCALA_VERSION", "2.13");
    environment.put("SPARK_LOCAL_IP", LOOPBACK);
    environment.put("SPARK_LOCAL_HOSTNAME", LOOPBACK);
    builder.redirectErrorStream(true).redirectOutput(LOGS.resolve(name + ".log").toFile());
    Process process = builder.start();
    started.add(process);
    return process;
  }

  /** The master goes first, or it would have the other worker start further executors. */
  private void killAll() {
    started.forEach(Cluster::kill);
  }

  @Override
  public void close() {
    killAll();
    Runtime.getRuntime().removeShutdownHook(onExit);
  }
}
