package dev.unspool.spark;

import static org.apache.spark.sql.types.DataTypes.BooleanType;
import static org.apache.spark.sql.types.DataTypes.IntegerType;
import static org.apache.spark.sql.types.DataTypes.LongType;
import static org.apache.spark.sql.types.DataTypes.StringType;

import com.carrotsearch.hppc.IntObjectHashMap;
import dev.unspool.elf.BuildId;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.FrameTable;
import dev.unspool.profile.Names;
import dev.unspool.stack.SourceFrame;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.GenericInternalRow;
import org.apache.spark.sql.catalyst.util.GenericArrayData;
import org.apache.spark.sql.types.StructType;
import org.jspecify.annotations.Nullable;

/** The column of stacks. Each distinct frame is named, and made into structs, only once. */
final class Stacks {
  /** These names and types are promised for good. */
  static final StructType FRAME =
      new StructType()
          .add("symbol", StringType, true)
          .add("dso", StringType, true)
          .add("build_id", StringType, true)
          .add("address", LongType, false)
          .add("file", StringType, true)
          .add("line", IntegerType, true)
          .add("inlined", BooleanType, false)
          .add("origin", StringType, false);

  private final String[] fields;
  private final Names names;
  private final FrameTable frames;
  private final Texts texts;
  private final IntObjectHashMap<InternalRow[]> structsOfFrame = new IntObjectHashMap<>();
  private final List<InternalRow> stack = new ArrayList<>();

  /** {@code frame} has those fields of {@link #FRAME} that the query needs. */
  Stacks(StructType frame, Names names, Texts texts) {
    this.fields = frame.fieldNames();
    this.names = names;
    this.frames = names.frames();
    this.texts = texts;
  }

  /** The innermost frame first. A sample that has no stack has the sampled frame alone. */
  GenericArrayData of(Sample sample) {
    stack.clear();
    int last = sample.stack().last();
    for (int at = Math.min(0, last); at <= last; at++) {
      int frame = frames.intern(sample.stack(), at);
      InternalRow[] structs = structsOfFrame.get(frame);
      if (structs == null) {
        structs = structsOf(frame);
        structsOfFrame.put(frame, structs);
      }
      Collections.addAll(stack, structs);
    }
    return new GenericArrayData(stack.toArray());
  }

  private InternalRow[] structsOf(int frame) {
    List<SourceFrame> levels = names.levels(frame);
    InternalRow[] structs = new InternalRow[levels.size()];
    for (int level = 0; level < structs.length; level++) {
      @Nullable Object[] values = new Object[fields.length];
      for (int i = 0; i < fields.length; i++) {
        values[i] = valueOf(fields[i], frame, levels.get(level), level < structs.length - 1);
      }
      structs[level] = new GenericInternalRow(values);
    }
    return structs;
  }

  private @Nullable Object valueOf(String field, int frame, SourceFrame level, boolean isInlined) {
    BuildId id = frames.binary(frame).buildId();
    return switch (field) {
      case "symbol" -> texts.symbol(level.function());
      case "dso" -> texts.pathOf(frames.binary(frame));
      case "build_id" -> id == null ? null : texts.of(id.withoutPadding().hex());
      case "address" -> frames.address(frame);
      case "file" -> texts.of(level.file());
      case "line" -> level.line() == 0 ? null : level.line();
      case "inlined" -> isInlined;
      case "origin" -> texts.of(frames.origin(frame).label());
      default -> throw new IllegalArgumentException("a frame has no field " + field);
    };
  }
}
