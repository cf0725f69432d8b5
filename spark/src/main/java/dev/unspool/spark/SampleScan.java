package dev.unspool.spark;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.unspool.base.Failure;
import dev.unspool.base.Lazy;
import java.util.ArrayList;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.connector.read.Batch;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.SupportsPushDownRequiredColumns;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** Plans one query's reading of the samples, on the driver. */
final class SampleScan implements SupportsPushDownRequiredColumns, Scan, Batch {
  private final SparkSession spark = SparkSession.active();
  private final Configuration hadoop = spark.sessionState().newHadoopConf();
  private final CaseInsensitiveStringMap options;
  private final Lazy<List<TaskInputs>> shares = new Lazy<>(this::share);
  private StructType columns = SampleRows.SCHEMA;

  SampleScan(CaseInsensitiveStringMap options) {
    this.options = options;
    options.asCaseSensitiveMap().forEach(hadoop::set); // as Spark's own formats do
  }

  @Override
  public void pruneColumns(StructType required) {
    columns = required;
  }

  @Override
  public Scan build() {
    return this;
  }

  @Override
  public StructType readSchema() {
    return columns;
  }

  @Override
  public String description() {
    return "perf " + columns.simpleString();
  }

  @Override
  public Batch toBatch() {
    return this;
  }

  @Override
  public InputPartition[] planInputPartitions() {
    return shares.get().toArray(new InputPartition[0]);
  }

  @Override
  public PartitionReaderFactory createReaderFactory() {
    Setup setup =
        Setup.of(
            spark.sparkContext(),
            hadoop,
            options.get("store"),
            options.get("debuginfod"),
            options.getBoolean("join", false));
    boolean skipsByDefault = spark.sessionState().conf().ignoreCorruptFiles();
    return new SamplePartitionReader.Factory(
        setup, columns, options.getBoolean("ignoreCorruptFiles", skipsByDefault));
  }

  private List<TaskInputs> share() {
    String tasks = options.get("tasks");
    return TaskInputs.of(
        Listing.of(paths(), hadoop),
        tasks == null ? TaskInputs.ANY : TaskInputs.count("tasks", tasks),
        spark.sparkContext().defaultParallelism());
  }

  /** Spark passes one path as it is, and several as JSON. */
  private List<String> paths() {
    List<String> paths = new ArrayList<>();
    try {
      String several = options.getOrDefault("paths", "[]");
      paths.addAll(List.of(new ObjectMapper().readValue(several, String[].class)));
    } catch (JsonProcessingException problem) {
      throw new Failure("the option paths is no JSON list of strings", problem);
    }
    if (options.containsKey("path")) {
      paths.add(options.get("path"));
    }
    if (paths.isEmpty()) {
      throw new Failure("the format perf needs a path to read, as in load(\"recordings/\")");
    }
    return paths;
  }
}
