package dev.unspool.exchange.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import dev.unspool.base.Text;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.Functions;
import dev.unspool.exchange.Paths;
import dev.unspool.exchange.Track;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** A line for each stack, {@code thread;outer;inner PERIOD}, sorted so that two files compare. */
public final class FoldedWriter {
  /** {@code ranks} are those of its functions among all by name. */
  @SuppressWarnings("ArrayRecordComponent") // never compared for equality
  private record Line(int[] ranks, long period) {}

  private FoldedWriter() {}

  public static void write(Export export, OutputStream out) throws IOException {
    Functions functions = Functions.byName(export.names());
    Paths paths = new Paths(export.profile(), functions);
    int[] pathOfRow = new int[export.profile().rowCount()];
    Arrays.setAll(pathOfRow, paths::of);

    Integer[] sorted = new Integer[functions.size()];
    Arrays.setAll(sorted, function -> function);
    Arrays.sort(sorted, (a, b) -> functions.name(a).compareTo(functions.name(b)));
    int[] ranks = new int[sorted.length];
    byte[][] callers = new byte[sorted.length][];
    byte[][] leaves = new byte[sorted.length][];
    for (int rank = 0; rank < sorted.length; rank++) {
      String name = functions.name(sorted[rank]);
      ranks[sorted[rank]] = rank;
      callers[rank] = Text.encode(FoldedNames.escaped(name, false) + ";");
      leaves[rank] = Text.encode(FoldedNames.escaped(name, true) + " ");
    }

    List<Track> tracks = export.tracks();
    boolean namesEvents = Track.mixEvents(tracks);
    tracks.sort((a, b) -> rootOf(a, namesEvents).compareTo(rootOf(b, namesEvents)));
    Buffer buffer = new Buffer(out);
    for (Track track : tracks) {
      IntLongHashMap periods = new IntLongHashMap();
      for (int row : track.rows()) {
        periods.addTo(pathOfRow[row], export.profile().period(row));
      }
      byte[] root = Text.encode(rootOf(track, namesEvents));
      for (Line line : sortedLines(periods, paths, ranks)) {
        buffer.add(root);
        for (int depth = 0; depth < line.ranks.length; depth++) {
          buffer.add((depth < line.ranks.length - 1 ? callers : leaves)[line.ranks[depth]]);
        }
        buffer.add((line.period + "\n").getBytes(US_ASCII));
      }
    }
    buffer.drain();
  }

  private static List<Line> sortedLines(IntLongHashMap periods, Paths paths, int[] ranks) {
    List<Line> lines = new ArrayList<>();
    for (IntLongCursor path : periods) {
      int[] steps = paths.steps(path.key);
      for (int depth = 0; depth < steps.length; depth++) {
        steps[depth] = ranks[steps[depth]];
      }
      lines.add(new Line(steps, path.value));
    }
    lines.sort((a, b) -> Arrays.compare(a.ranks, b.ranks));
    return lines;
  }

  private static String rootOf(Track track, boolean namesEvent) {
    String event = FoldedNames.EVENT + FoldedNames.escaped(track.event().name(), false) + "];";
    String thread = track.label().isEmpty() ? "" : FoldedNames.escaped(track.label(), false) + ";";
    return namesEvent ? event + thread : thread;
  }

  /** The JDK's buffered stream takes a lock for each name. */
  private static final class Buffer {
    private final OutputStream out;
    private final byte[] bytes = new byte[1 << 16];
    private int size;

    Buffer(OutputStream out) {
      this.out = out;
    }

    void add(byte[] more) throws IOException {
      if (more.length > bytes.length - size) {
        drain();
        out.write(more);
      } else {
        System.arraycopy(more, 0, bytes, size, more.length);
        size += more.length;
      }
    }

    void drain() throws IOException {
      out.write(bytes, 0, size);
      size = 0;
    }
  }
}
