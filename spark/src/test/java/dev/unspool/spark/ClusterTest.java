package dev.unspool.spark;

import static dev.unspool.testing.Tools.sh;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Failure;
import dev.unspool.base.MappedFile;
import dev.unspool.testing.DebuginfodServer;
import dev.unspool.testing.Tools;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.FilterFileSystem;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaSparkContext;
import org.apache.spark.sql.DataFrameReader;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One cluster for all. This JVM is the driver, but for the last test, which costs a worker. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Timeout(300)
class ClusterTest {
  /** The recordings' folder through one of Hadoop's file systems that is not the local one. */
  private static final String FAR = "viewfs://far/data/";

  @TempDir static Path top;
  private static Cluster cluster;
  private static Recordings recordings;
  private static Path dir;
  private static DebuginfodServer server;
  private static SparkSession spark;
  private static byte[] expected;

  private final List<String> messages = new ArrayList<>();

  @BeforeAll
  static void start() throws Exception {
    recordings = new Recordings(top.resolve("data"));
    dir = recordings.dir;
    server = new DebuginfodServer(dir, "served", recordings.servedBuild);
    cluster = new Cluster(top.resolve("spark"));
    cluster.start();
    expected = recordings.mergedLocally("--debug-dir store fleet");
    SparkConf settings =
        new SparkConf()
            .set("spark.jars", Cluster.JAR.toString())
            .set("spark.sql.shuffle.partitions", "2")
            .set("spark.sql.adaptive.enabled", "false")
            .set("spark.sql.warehouse.dir", top.resolve("warehouse").toString())
            .set("spark.hadoop.fs.viewfs.mounttable.far.link./data", dir.toUri().toString());
    cluster.settings().forEach(settings::set);
    spark = SparkSession.builder().config(settings).getOrCreate();
  }

  @AfterAll
  static void stop() throws Exception {
    if (spark != null) {
      spark.stop();
    }
    List<ProcessHandle> all = ProcessHandle.current().descendants().toList();
    if (cluster != null) {
      cluster.close();
    }
    if (server != null) {
      server.close();
    }
    // One that has ended has no command, though its new parent may be slow to reap it.
    Cluster.await("the end of all", () -> all.stream().allMatch(p -> p.info().command().isEmpty()));
  }

  @Test
  void mergesAsTheCommandDoesInATreeOfThreeLevels() throws Exception {
    assertThat(merge("--tasks", "22", "--store", dir + "/store", dir + "/fleet"))
        .isEqualTo(expected);
    assertOneSkipped(dir + "/" + Recordings.CORRUPT);
    assertThat(recordings.unspool("report -i out.pb.gz --stdio -g none"))
        .contains("_start", "fifth")
        .doesNotContain("[unknown]", "0x0");
  }

  @Test
  void readsAndWritesThroughHadoop() throws Exception {
    // Hadoop's checksum layer cannot open a name with a colon.
    sh(dir, "cp -r fleet far && cd far/b && for f in at*; do mv \"$f\" \"${f/:/}\"; done");
    sh(dir, "touch far/_SUCCESS far/a/7.data._COPYING_ far/b/out.pb.gz");
    Tools.write(dir, "list", FAR + "far/b\n\n" + FAR + "absent\n");
    run(
        "--store",
        FAR + "store",
        FAR + "far/a*",
        "--list",
        FAR + "list",
        "-o",
        FAR + "far/b/out.pb.gz");
    assertThat(dir.resolve("far/b/out.pb.gz")).hasBinaryContent(expected);
    assertThat(messages).hasSize(3);
    assertThat(messages.get(0))
        .isEqualTo("skipped: cannot read " + FAR + "absent: No such file or directory");
    assertThat(messages.get(1)).startsWith("skipped: cannot read " + FAR + "far/a/corrupt.data: ");
    assertThat(messages.get(2)).endsWith("from 21 of 23 inputs; 2 skipped");
    assertThat(sh(top, "find spark -name 'input*' -o -name 'binary*' -o -name 'part*.gz'"))
        .isEmpty();
  }

  @Test
  void leavesNamesForLater() throws Exception {
    byte[] bare = merge("--no-names", "--store", dir + "/store", dir + "/fleet");
    assertThat(bare)
        .isEqualTo(recordings.mergedLocally("--no-names --debug-dir store fleet"))
        .isNotEqualTo(expected);
    Files.write(dir.resolve("bare.pb.gz"), bare);
    assertThat(merge("--store", dir + "/store", dir + "/bare.pb.gz"))
        .isEqualTo(recordings.mergedLocally("--debug-dir store bare.pb.gz"))
        .isNotEqualTo(bare);
  }

  @Test
  void refusesWithoutWriting() {
    String corrupt = dir + "/" + Recordings.CORRUPT;
    assertRefused("cannot read " + corrupt + ": ", "--strict", "--tasks=22", dir + "/fleet");
    assertRefused("cannot read " + corrupt + ": ", "--strict", corrupt);
    assertRefused("no input could be read", corrupt, dir + "/absent");
    assertRefused("there is nothing to merge");
    Tools.write(dir, "kept.data", "PERFILE2");
    for (String recording : List.of(dir + "/kept.data", FAR + "kept.data")) {
      assertRefused("-o " + recording + " would replace a recording", "-o", recording, corrupt);
    }
    assertRefused("the store " + FAR + "typo is not", "--store", FAR + "typo", corrupt);
    assertRefused("cannot use the path 'none://x/y'", "none://x/y");
    assertRefused("unknown option --symfs", "--symfs", "/");
    assertRefused("--tasks 0: a number", "--tasks", "0");
  }

  @Test
  void skipsAnArchiveWhoseDamageShowsOnlyInItsNames() throws Exception {
    recordings.unspool("archive --debug-dir store -i gdb.data -o split.zip");
    byte[] archive = Files.readAllBytes(dir.resolve("split.zip"));
    String text = new String(archive, ISO_8859_1);
    archive[text.indexOf(".debug") + 1000] ^= 1;
    Files.write(dir.resolve("damaged.zip"), archive);
    assertThat(merge("--tasks=1", dir + "/damaged.zip", dir + "/fleet/b/packed.zip"))
        .isEqualTo(merge(dir + "/fleet/b/packed.zip"));
    assertThat(messages.getFirst()).startsWith("skipped: cannot unpack ").contains("damaged.zip");
  }

  @Test
  void asksDebuginfodOnlyForWhatIsNeeded() throws Exception {
    String input = dir + "/served.data";
    Dataset<Row> samples = perf().option("debuginfod", server.url()).load(input);
    assertThat(samples.drop("symbol", "stack", "stack_end").collectAsList()).isNotEmpty();
    assertThat(server.log()).doesNotContain("UA:unspool");
    assertThat(merge("--debuginfod", server.url(), input))
        .isEqualTo(recordings.mergedLocally("--debug-dir served served.data"));
    assertThat(server.log()).contains("UA:unspool");
  }

  @Test
  void namesTheFilesThatItLacks() throws Exception {
    var _ = merge(dir + "/served.data");
    assertThat(messages.getFirst())
        .endsWith("in a missing file: " + dir + "/served.exe, build id " + recordings.servedBuild);
  }

  @Test
  void fetchesAFileOfTheStoreOnceForAllTasks() throws Exception {
    List<String> opened = new CopyOnWriteArrayList<>();
    FileSystem counting =
        new FilterFileSystem(FileSystem.get(URI.create(FAR), context().hadoopConfiguration())) {
          @Override
          public FSDataInputStream open(org.apache.hadoop.fs.Path path, int buffer)
              throws IOException {
            opened.add(path.getName());
            return super.open(path, buffer);
          }
        };
    String id = sh(dir, "ls store").strip();
    String name = ".build-id/" + id.substring(0, 2) + "/" + id.substring(2) + "/elf";
    var store = new org.apache.hadoop.fs.Path(FAR + "store");
    List<MappedFile> files =
        IntStream.range(0, 16)
            .parallel()
            .mapToObj(_ -> new BinaryStore(counting, store).file(name))
            .toList();
    assertThat(opened).containsExactly("executable");
    assertThat(files.getFirst().size())
        .isEqualTo(Files.size(dir.resolve("store/" + id + "/executable")));
    assertThat(files).containsOnly(files.getFirst());
  }

  @Test
  void keepsTheColumnsThatArePromised() {
    assertThat(perf().load(dir + "/fleet").schema().catalogString())
        .isEqualTo(
            "struct<input:string,host:string,event:string,time_ns:bigint,pid:int,tid:int,cpu:int,"
                + "comm:string,period:bigint,symbol:string,dso:string,stack:array<struct<"
                + "symbol:string,dso:string,build_id:string,address:bigint,file:string,line:int,"
                + "inlined:boolean,origin:string>>,stack_end:string>");
  }

  @Test
  void givesTheSamplesThatPerfPrints() {
    List<String> printed =
        sh(
                dir,
                "for f in gdb perf; do perf script -G --ns -F comm,pid,tid,time,period,event -i"
                    + " $f.data; done")
            .lines()
            .map(line -> line.strip().replaceAll(" +", " "))
            .toList();
    String line =
        "format_string('%s %d/%d %d.%09d: %d %s:', comm, pid, tid,"
            + " time_ns div 1000000000, time_ns % 1000000000, period, event)";
    assertThat(texts(perf().load(dir + "/gdb.data", FAR + "perf.data").selectExpr(line)))
        .isNotEmpty()
        .containsExactlyInAnyOrderElementsOf(printed);
  }

  @Test
  void givesWholeFramesAndPrunedOnes() {
    Dataset<Row> samples =
        perf()
            .option("store", FAR + "store")
            .load(FAR + "fleet/b/inlined.data.gz")
            .where("stack[0].symbol = 'inner'");
    assertThat(texts(samples.selectExpr("concat_ws(' ', stack.symbol)").limit(1)))
        .singleElement()
        .asString()
        .startsWith("inner main ")
        .endsWith(" _start");
    Row sample = samples.first();
    assertThat(sample.<String>getAs("input")).isEqualTo(FAR + "fleet/b/inlined.data.gz");
    assertThat(sample.<String>getAs("host")).isEqualTo(sh(dir, "uname -n").strip());
    assertThat(sample.<String>getAs("symbol")).isEqualTo("main");
    assertThat(sample.<String>getAs("dso")).isEqualTo(dir + "/inlined");
    assertThat(sample.<String>getAs("stack_end")).isEqualTo("root");
    assertThat(sample.<Integer>getAs("cpu")).isNull();
    List<Row> stack = sample.getList(sample.fieldIndex("stack"));
    String id = sh(dir, "readelf -n inlined.kept | awk '/Build ID/ { print $3 }'").strip();
    String place = dir + "/inlined " + id + " " + stack.get(0).getAs("address") + " " + dir;
    assertThat(stack.get(0).mkString(" "))
        .isEqualTo("inner " + place + "/inlined.c 1 true sampled");
    assertThat(stack.get(1).mkString(" "))
        .isEqualTo("main " + place + "/inlined.c 2 false sampled");
    assertThat(stack.get(2).<String>getAs("origin")).isEqualTo("table");
  }

  @Test
  void failsAtACorruptInputUnlessToldToSkipIt() {
    String folder = dir + "/fleet/a";
    assertThatThrownBy(() -> perf().load(folder).count())
        .hasMessageContaining("cannot read " + dir + "/" + Recordings.CORRUPT);
    long each = sh(dir, "perf script -G -F tid -i gdb.data").lines().count();
    spark.sql(
        "create table kept using perf options (path '" + folder + "', ignoreCorruptFiles true)");
    assertThat(spark.table("kept").count()).isEqualTo(6 * each);
  }

  @Test
  void answersTheQueriesOfTheGuide() throws IOException {
    perf()
        .option("store", dir + "/store")
        .load(dir + "/gdb.data", dir + "/fleet/b/packed.zip")
        .createOrReplaceTempView("samples");
    String guide = Files.readString(Tools.PROJECT.resolve("docs/spark.md"));
    String[] queries = guide.split("```sql\n", -1)[2].split("```", -1)[0].strip().split(";", 0);
    assertThat(queries).hasSize(3);
    for (String query : queries) {
      assertThat(spark.sql(query).collectAsList()).as(query).isNotEmpty();
    }
  }

  /**
   * The last input is a FIFO, at which its task waits. When that task's worker is dead, and with it
   * the parts that it had made, a recording lies in the FIFO's place.
   */
  @Test
  @Order(Integer.MAX_VALUE)
  void survivesTheDeathOfAWorker() throws Exception {
    spark.stop();
    Path gate = dir.resolve("gate");
    sh(dir, "mkfifo gate && cp gdb.data behind && cp fleet/a/corrupt.data corrupt");
    sh(dir, "cp -r fleet clean && rm clean/a/corrupt.data clean/a/1.data");
    Process job;
    try (RandomAccessFile _ = new RandomAccessFile(gate.toFile(), "rw")) {
      job =
          cluster.submit(
              List.of(
                  "--tasks=6",
                  "--store",
                  dir + "/store",
                  "-o",
                  dir + "/survived.pb.gz",
                  dir + "/clean",
                  dir + "/corrupt",
                  gate.toString()));
      Cluster.await("a task at the FIFO", () -> !job.isAlive() || readerOf(gate).isPresent());
      assertThat(job.isAlive()).as(cluster.log("submit")).isTrue();
      Process victim = readerOf(gate).orElseThrow();
      Files.move(dir.resolve("behind"), gate, StandardCopyOption.ATOMIC_MOVE);
      Cluster.kill(victim);
      Cluster.await("the job", () -> !job.isAlive());
    }
    String log = cluster.log("submit");
    assertThat(job.exitValue()).as(log).isZero();
    assertThat(log).contains("Lost executor", "Starting task 5.1 in stage 0.0");
    assertThat(dir.resolve("survived.pb.gz")).hasBinaryContent(expected);
    log.lines().filter(l -> l.startsWith("unspool: ")).forEach(l -> messages.add(l.substring(9)));
    assertOneSkipped(dir + "/corrupt");
  }

  /** The worker whose executor has this file open. */
  private static Optional<Process> readerOf(Path file) {
    return cluster.workers().stream()
        .filter(worker -> worker.children().anyMatch(executor -> hasOpen(executor, file)))
        .findAny();
  }

  private static boolean hasOpen(ProcessHandle process, Path file) {
    try (Stream<Path> links = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
      for (Path link : links.toList()) {
        if (Files.readSymbolicLink(link).equals(file)) {
          return true;
        }
      }
      return false;
    } catch (IOException | UncheckedIOException closedMeanwhile) {
      return false;
    }
  }

  private void assertOneSkipped(String name) {
    assertThat(messages).hasSize(2);
    assertThat(messages.get(0)).startsWith("skipped: cannot read " + name + ": ");
    assertThat(messages.get(1)).endsWith("from 21 of 22 inputs; 1 skipped");
  }

  private void assertRefused(String start, String... words) {
    assertThatThrownBy(() -> merge(words))
        .isInstanceOf(Failure.class)
        .hasMessageStartingWith(start);
    assertThat(dir.resolve("out.pb.gz")).doesNotExist();
  }

  private byte[] merge(String... words) throws IOException, InterruptedException {
    Path output = dir.resolve("out.pb.gz");
    Files.deleteIfExists(output);
    run(Stream.concat(Stream.of("-o", output.toString()), Stream.of(words)).toArray(String[]::new));
    return Files.readAllBytes(output);
  }

  private void run(String... words) throws InterruptedException {
    Merge.run(context(), Merge.parse(words), messages::add);
  }

  private static JavaSparkContext context() {
    return JavaSparkContext.fromSparkContext(spark.sparkContext());
  }

  private static DataFrameReader perf() {
    return spark.read().format("perf");
  }

  private static List<String> texts(Dataset<Row> rows) {
    return rows.collectAsList().stream().map(row -> row.getString(0)).toList();
  }
}
