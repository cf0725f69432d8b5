package dev.unspool.exchange;

import dev.unspool.exchange.json.Firefox;
import dev.unspool.exchange.json.PlainJson;
import dev.unspool.exchange.json.Speedscope;
import dev.unspool.exchange.pprof.PprofWriter;
import dev.unspool.exchange.text.Csv;
import dev.unspool.exchange.text.FoldedWriter;
import dev.unspool.merge.Merger;
import dev.unspool.profile.Aggregate;
import dev.unspool.profile.Names;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The formats that can be written. */
public enum Format {
  FOLDED(ThreadGrouping.NAME, ".folded .collapsed"),
  PPROF(ThreadGrouping.ID, ".pb .pprof .prof"),
  FIREFOX(ThreadGrouping.ID, ".firefox.json"),
  SPEEDSCOPE(ThreadGrouping.ID, ".speedscope.json .speedscope"),
  JSON(ThreadGrouping.ID, ".json"),
  CSV(ThreadGrouping.MERGED, ".csv");

  private final ThreadGrouping usualThreads;
  private final String endings;

  Format(ThreadGrouping usualThreads, String endings) {
    this.usualThreads = usualThreads;
    this.endings = endings;
  }

  /** The first whose files end as this one does, but for a {@code .gz}. */
  public static @Nullable Format ofFile(String name) {
    for (Format format : values()) {
      for (String ending : List.of(format.endings.split(" ", -1))) {
        if (name.endsWith(ending) || name.endsWith(ending + ".gz")) {
          return format;
        }
      }
    }
    return null;
  }

  public String label() {
    return name().toLowerCase(Locale.ROOT);
  }

  public ThreadGrouping usualThreads() {
    return usualThreads;
  }

  /** Whether it shows the profile's timeline, if there is one. */
  public boolean hasTime() {
    return this == FIREFOX || this == SPEEDSCOPE;
  }

  public void write(Export export, OutputStream out) throws IOException {
    switch (this) {
      case FOLDED -> FoldedWriter.write(export, out);
      case PPROF -> writePprof(export, out);
      case FIREFOX -> Firefox.write(export, out);
      case SPEEDSCOPE -> Speedscope.write(export, out);
      case JSON -> PlainJson.write(export, out);
      case CSV -> Csv.write(export, out);
    }
  }

  private static void writePprof(Export export, OutputStream out) throws IOException {
    Aggregate aggregate = export.aggregate();
    Names names = export.names();
    Merger merger =
        new Merger(
            names.hasInlines() ? Merger.Keeping.OWN_NAMES : Merger.Keeping.OWN_PHYSICAL_NAMES,
            aggregate.symbolizer());
    merger.add(aggregate, export.threads()::groupOf);
    PprofWriter.write(merger.result(aggregate.title()), names.form(), out);
  }
}
