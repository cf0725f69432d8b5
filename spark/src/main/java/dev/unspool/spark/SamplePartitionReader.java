package dev.unspool.spark;

import dev.unspool.base.Failure;
import dev.unspool.base.Text;
import dev.unspool.input.Input;
import dev.unspool.input.Recorded;
import dev.unspool.input.SearchPaths;
import dev.unspool.pipeline.StackOptions;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.util.Iterator;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReader;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Gives the rows of one task's inputs. */
final class SamplePartitionReader implements PartitionReader<InternalRow> {
  private static final Logger LOG = LoggerFactory.getLogger(PerfSource.class);

  record Factory(Setup setup, StructType columns, boolean skipsUnreadable)
      implements PartitionReaderFactory {
    @Override
    public PartitionReader<InternalRow> createReader(InputPartition share) {
      try {
        return new SamplePartitionReader(this, (TaskInputs) share);
      } catch (IOException problem) {
        throw new UncheckedIOException(problem);
      }
    }
  }

  private final Factory query;
  private final Iterator<HadoopInput> sources;
  private final SearchPaths places;
  private final StackOptions stacks;
  private @Nullable SampleQueue<InternalRow> rows;
  private @Nullable InternalRow row;

  private SamplePartitionReader(Factory query, TaskInputs share) throws IOException {
    this.query = query;
    sources = share.sources().iterator();
    places = query.setup().places(SamplePartitionReader::warn);
    stacks = query.setup().stacks();
  }

  @Override
  public boolean next() throws IOException {
    while (rows != null || sources.hasNext()) {
      try {
        rows = rows != null ? rows : start(sources.next());
        row = rows.next();
        if (row != null) {
          return true;
        }
      } catch (Failure fault) {
        if (!query.skipsUnreadable()) {
          throw new Failure(fault.message() + "; the option ignoreCorruptFiles skips such inputs");
        }
        warn("skipped: " + fault.message());
      }
      close();
    }
    return false;
  }

  @Override
  public InternalRow get() {
    return Objects.requireNonNull(row);
  }

  @Override
  public void close() {
    if (rows != null) {
      rows.close();
      rows = null;
    }
  }

  @SuppressWarnings("MustBeClosedChecker") // the thread that reads the input closes the arena
  private SampleQueue<InternalRow> start(HadoopInput source) throws IOException {
    ExecutorState.startInput();
    Arena arena = Arena.ofShared();
    try {
      Recorded input =
          source.read(
              query.setup().hadoop(),
              path -> Input.openRecording(path, source.name(), places.mappedIn(arena)));
      return new SampleQueue<>(sink -> read(input, arena, sink));
    } catch (IOException | RuntimeException problem) {
      arena.close();
      throw problem;
    }
  }

  private void read(Recorded input, Arena arena, Consumer<InternalRow> sink) {
    String title = input.title();
    try (arena;
        input) {
      new SampleRows(query.columns(), input.analysis(), title).forEach(stacks, sink);
    } catch (Failure fault) {
      throw Input.unreadable(title, fault.message());
    }
    input.warnings().forEach(warning -> warn(title + ": " + warning));
  }

  private static void warn(String message) {
    LOG.warn("{}", Text.printable(message));
  }
}
