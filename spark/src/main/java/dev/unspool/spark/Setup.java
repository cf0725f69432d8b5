package dev.unspool.spark;

import dev.unspool.base.Failure;
import dev.unspool.base.TreePath;
import dev.unspool.finder.Debuginfod;
import dev.unspool.input.SearchPaths;
import dev.unspool.pipeline.StackOptions;
import java.io.IOException;
import java.io.Serializable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.spark.SparkContext;
import org.apache.spark.TaskContext;
import org.apache.spark.broadcast.Broadcast;
import org.apache.spark.util.SerializableConfiguration;
import org.jspecify.annotations.Nullable;

/**
 * What a task needs to read inputs, in the form in which it travels.
 *
 * @param servers debuginfod's addresses, between spaces
 */
record Setup(
    Broadcast<SerializableConfiguration> configuration,
    @Nullable String store,
    String servers,
    boolean joins)
    implements Serializable {
  private static final String SERVERS = "DEBUGINFOD_URLS";

  /** Without {@code servers}, those of the driver's environment count. */
  static Setup of(
      SparkContext spark,
      Configuration hadoop,
      @Nullable String store,
      @Nullable String servers,
      boolean joins) {
    return new Setup(
        SerializableConfiguration.broadcast(spark, hadoop),
        store == null ? null : existingFolder(store, hadoop),
        Objects.requireNonNullElse(servers, System.getenv().getOrDefault(SERVERS, "")),
        joins);
  }

  /** A mistyped store must not pass for missing names. */
  private static String existingFolder(String name, Configuration hadoop) {
    Path path = Listing.qualified(name, hadoop);
    try {
      FileStatus status = Listing.statusOf(path.getFileSystem(hadoop), path);
      if (status == null || !status.isDirectory()) {
        throw new Failure("the store " + name + " is not a folder that exists");
      }
      return path.toString();
    } catch (IOException problem) {
      throw new Failure("cannot read the store " + name, problem);
    }
  }

  Configuration hadoop() {
    return configuration.value().value();
  }

  /** For the task of this thread. */
  StackOptions stacks() {
    return StackOptions.WHOLE.joining(joins).onCores(TaskContext.get().cpuAmount().intValue());
  }

  /** For one task. {@code warnings} hears from any of its threads. */
  SearchPaths places(Consumer<String> warnings) throws IOException {
    TreePath folder = null;
    if (store != null) {
      Path top = new Path(store);
      folder = new TreePath(new BinaryStore(top.getFileSystem(hadoop()), top), "");
    }
    Map<String, String> environment = new HashMap<>(System.getenv());
    environment.put(SERVERS, servers);
    environment.put("XDG_CACHE_HOME", ExecutorState.scratch().toString());
    return new SearchPaths(
        null,
        folder == null ? List.of() : List.of(folder), // an archive has its own cache
        folder,
        null,
        null,
        Debuginfod.of(environment, new Downloads(warnings)));
  }

  private record Downloads(Consumer<String> warnings) implements Debuginfod.Listener {
    @Override
    public void progress(String name, long bytes, long total) {}

    @Override
    public void finished() {}

    @Override
    public void warning(String message) {
      warnings.accept(message);
    }
  }
}
