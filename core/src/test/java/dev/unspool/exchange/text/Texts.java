package dev.unspool.exchange.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.Text;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.Format;
import dev.unspool.exchange.Importer;
import dev.unspool.exchange.ThreadGrouping;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.AggregateBuilder;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;

/** Reads and writes profiles in memory. */
public final class Texts {
  private Texts() {}

  public static AggregateBuilder builder() {
    return new AggregateBuilder("made", BinaryFinder.local());
  }

  public static AggregateBuilder read(String text) {
    return read(Text.encode(text));
  }

  /** With the importer that knows it. */
  static AggregateBuilder read(byte[] bytes) {
    byte[] start = Arrays.copyOf(bytes, Math.min(bytes.length, Importer.PREVIEW));
    Importer importer =
        new ScriptImporter().recognises(start) ? new ScriptImporter() : new FoldedImporter();
    assertThat(importer.recognises(start)).as("recognised").isTrue();
    AggregateBuilder builder = builder();
    try {
      importer.read(new ByteArrayInputStream(bytes), builder);
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
    return builder;
  }

  static String write(AggregateBuilder builder, Format format, ThreadGrouping threads) {
    Aggregate aggregate = builder.build();
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      format.write(new Export(aggregate, aggregate.names(null, true), threads), out);
    } catch (IOException problem) {
      throw new UncheckedIOException(problem);
    }
    return Text.decode(out.toByteArray());
  }

  static String folded(AggregateBuilder builder) {
    return write(builder, Format.FOLDED, ThreadGrouping.ID);
  }
}
