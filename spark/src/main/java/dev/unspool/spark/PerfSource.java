package dev.unspool.spark;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.spark.sql.connector.catalog.Column;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.sources.DataSourceRegister;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** {@code spark.read.format("perf")}: a table with a row for each sample. */
public final class PerfSource implements TableProvider, DataSourceRegister {
  @Override
  public String shortName() {
    return "perf";
  }

  @Override
  public StructType inferSchema(CaseInsensitiveStringMap options) {
    return SampleRows.SCHEMA;
  }

  @Override
  public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> options) {
    return new Samples(options);
  }

  private record Samples(Map<String, String> options) implements SupportsRead {
    @Override
    public String name() {
      return "perf";
    }

    @Override
    public Column[] columns() {
      return Arrays.stream(SampleRows.SCHEMA.fields())
          .map(field -> Column.create(field.name(), field.dataType(), field.nullable()))
          .toArray(Column[]::new);
    }

    @Override
    public Set<TableCapability> capabilities() {
      return Set.of(TableCapability.BATCH_READ);
    }

    /** A table in a catalog has its options from when it was made, a DataFrame from the query. */
    @Override
    public ScanBuilder newScanBuilder(CaseInsensitiveStringMap ofQuery) {
      Map<String, String> all = new HashMap<>(options);
      all.putAll(ofQuery.asCaseSensitiveMap());
      return new SampleScan(new CaseInsensitiveStringMap(all));
    }
  }
}
