package dev.unspool.spark;

import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import dev.unspool.analysis.Analysis;
import dev.unspool.perfdata.SampleType;
import dev.unspool.pipeline.InputMode;
import dev.unspool.pipeline.KernelListener;
import dev.unspool.pipeline.Pipeline;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleFilter;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.pipeline.StackOptions;
import dev.unspool.profile.Names;
import dev.unspool.stack.SampledStack;
import dev.unspool.symbol.demangle.Demangler;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.types.ArrayType;
import org.apache.spark.sql.types.StructField;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** Turns one recording's samples into rows. A column that a query leaves out costs nothing. */
final class SampleRows {
  /** These names and types are promised for good. */
  static final StructType SCHEMA =
      new StructType()
          .add("input", StringType, false)
          .add("host", StringType, true)
          .add("event", StringType, false)
          .add("time_ns", LongType, true)
          .add("pid", IntegerType, true)
          .add("tid", IntegerType, true)
          .add("cpu", IntegerType, true)
          .add("comm", StringType, false)
          .add("period", LongType, false)
          .add("symbol", StringType, true)
          .add("dso", StringType, true)
          .add("stack", new ArrayType(Stacks.FRAME, false), false)
          .add("stack_end", StringType, true);

  private interface Column {
    @Nullable Object of(Sample sample);
  }

  private final Analysis analysis;
  private final String input;
  private final List<String> wanted;
  private final List<Column> columns;
  private final Texts texts = new Texts();

  SampleRows(StructType schema, Analysis analysis, String input) {
    this.analysis = analysis;
    this.input = input;
    wanted = List.of(schema.fieldNames());
    columns = Arrays.stream(schema.fields()).map(this::column).toList();
  }

  void forEach(StackOptions stacks, Consumer<InternalRow> action) {
    SampleSink sink = sample -> action.accept(row(sample));
    boolean unwinds = wanted.contains("stack") || wanted.contains("stack_end");
    StackOptions options = unwinds ? stacks : StackOptions.NONE;
    if (wanted.contains("stack") || wanted.contains("symbol")) {
      analysis.run(options, SampleFilter.ALL, sink, _ -> {});
    } else { // the analysis would load the kernel's names ahead
      new Pipeline(
              InputMode.STORED,
              analysis.header(),
              analysis.binaries(),
              KernelListener.NONE,
              options,
              SampleFilter.ALL,
              sink)
          .run(analysis.data().records(), analysis.data().damage());
    }
  }

  private InternalRow row(Sample sample) {
    @Nullable Object[] values = new Object[columns.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = columns.get(i).of(sample);
    }
    return new GenericInternalRow(values);
  }

  private Column column(StructField field) {
    return switch (field.name()) {
      case "input" -> _ -> texts.of(input);
      case "host" -> s -> s.task().host().isEmpty() ? null : texts.of(s.task().host());
      case "event" -> s -> texts.of(s.event().name());
      case "time_ns" -> ifRecorded(SampleType.TIME, s -> s.fields().time());
      case "pid" -> ifRecorded(SampleType.TID, s -> s.fields().pid());
      case "tid" -> ifRecorded(SampleType.TID, s -> s.fields().tid());
      case "cpu" -> ifRecorded(SampleType.CPU, s -> s.fields().cpu());
      case "comm" -> s -> texts.of(s.task().comm());
      case "period" -> Sample::period;
      case "symbol" -> symbols();
      case "dso" -> s -> texts.pathOf(analysis.binaries().get(s.stack().binary(SampledStack.LEAF)));
      case "stack" -> stacks((StructType) ((ArrayType) field.dataType()).elementType());
      case "stack_end" -> s -> s.event().hasStacks() ? texts.of(s.end().label()) : null;
      default -> throw new IllegalArgumentException("there is no column " + field.name());
    };
  }

  private static Column ifRecorded(long sampleType, Column column) {
    return sample -> sample.event().has(sampleType) ? column.of(sample) : null;
  }

  private Column symbols() {
    Names names = analysis.names(Demangler.Form.NAME, false);
    return s ->
        texts.symbol(names.of(names.frames().intern(s.stack(), SampledStack.LEAF)).function());
  }

  private Column stacks(StructType frame) {
    return new Stacks(frame, analysis.names(Demangler.Form.NAME, true), texts)::of;
  }
}
