package dev.unspool.exchange.text;

import dev.unspool.base.Text;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.LossNote;
import dev.unspool.exchange.Track;
import dev.unspool.process.Task;
import dev.unspool.profile.CallTree;
import dev.unspool.profile.Costs;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Location;
import dev.unspool.stack.SourceFrame;
import java.io.IOException;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;

/** A row for each event and function, quoted as in RFC 4180. */
public final class Csv {
  private static final String HEADINGS =
      "event,function,self,total,unit,self_samples,total_samples,binary,build_id,file,line,"
          + "comm,pid,tid,host\n";

  /** A spreadsheet runs a cell that starts with one of these, but for the quote that stops it. */
  private static final String FORMULA_STARTS = "=+-@\t\r\n'";

  private Csv() {}

  public static void write(Export export, OutputStream out) throws IOException {
    Functions functions = Functions.ofEachBuild(export.names());
    out.write(Text.encode(HEADINGS));
    for (Track track : export.tracks()) {
      Costs costs =
          CallTree.of(export.profile(), track.rows(), functions, function -> function).sum();
      for (int function : costs.bySelf()) {
        out.write(Text.encode(row(track, function, costs, functions) + "\n"));
      }
    }
    if (export.aggregate().lostSamples() > 0) {
      out.write(
          Text.encode("," + LossNote.of(export.aggregate().lostSamples()) + ",0,0,,0,0,,,,,,,,\n"));
    }
  }

  private static String row(Track track, int function, Costs costs, Functions functions) {
    Binary binary = functions.binary(function);
    BuildId id = binary.buildId();
    SourceFrame source = functions.source(function);
    Task task = track.task();
    return String.join(
        ",",
        cell(track.metric().name()),
        cell(functions.name(function)),
        Long.toString(costs.self(function).period()),
        Long.toString(costs.total(function).period()),
        cell(track.metric().unit()),
        Long.toString(costs.self(function).samples()),
        Long.toString(costs.total(function).samples()),
        known(binary.name()),
        id == null ? "" : cell(id.hex()),
        known(source.file()),
        source.functionLine() > 0 ? Integer.toString(source.functionLine()) : "",
        known(task.comm()),
        task.pid() >= 0 ? Integer.toString(task.pid()) : "",
        task.tid() >= 0 ? Integer.toString(task.tid()) : "",
        cell(task.host()));
  }

  private static String known(@Nullable String text) {
    return text == null || text.equals(Location.UNKNOWN) ? "" : cell(text);
  }

  private static String cell(String text) {
    String start = text.startsWith(" ") ? text.stripLeading() : text;
    boolean isFormula = !start.isEmpty() && FORMULA_STARTS.indexOf(start.charAt(0)) >= 0;
    String safe = isFormula ? "'" + text : text;
    for (int at = 0; at < safe.length(); at++) {
      // Spreadsheets of some countries also split at semicolons and tabs.
      if (",\"\r\n;\t".indexOf(safe.charAt(at)) >= 0) {
        return '"' + safe.replace("\"", "\"\"") + '"';
      }
    }
    return safe;
  }
}
