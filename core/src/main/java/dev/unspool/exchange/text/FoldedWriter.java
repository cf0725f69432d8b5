package dev.unspool.exchange.text;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.carrotsearch.hppc.IntLongHashMap;
import com.carrotsearch.hppc.cursors.IntLongCursor;
import dev.unspool.base.Text;
import dev.unspool.exchange.Export;
import dev.unspool.exchange.LossNote;
import dev.unspool.exchange.Track;
import dev.unspool.profile.Functions;
import dev.unspool.profile.Paths;
import dev.unspool.profile.StackTree;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.TreeSet;

/** A line for each stack, {@code thread;outer;inner PERIOD}, sorted so that two files compare. */
public final class FoldedWriter {
  /** {@code ranks} are those of its functions among all by name. */
  @SuppressWarnings("ArrayRecordComponent") // never compared for equality
  private record Line(int[] ranks, long period) {}

  private FoldedWriter() {}

  public static void write(Export export, OutputStream out) throws IOException {
    Functions functions = export.names().functions();
    // The format knows no binaries, so a function is the rank of its name.
    String[] names = new String[functions.size()];
    Arrays.setAll(names, functions::name);
    String[] sorted = new TreeSet<>(List.of(names)).toArray(new String[0]);
    int[] ranks = new int[names.length];
    Arrays.setAll(ranks, function -> Arrays.binarySearch(sorted, names[function]));
    byte[][] callers = new byte[sorted.length][];
    byte[][] leaves = new byte[sorted.length][];
    Arrays.setAll(callers, rank -> Text.encode(FoldedNames.escaped(sorted[rank], false) + ";"));
    Arrays.setAll(leaves, rank -> Text.encode(FoldedNames.escaped(sorted[rank], true) + " "));
    StackTree tree = new StackTree();
    Paths paths = new Paths(export.profile(), functions, tree, function -> ranks[function]);
    List<Track> tracks = export.tracks();
    boolean namesEvents = Track.mixEvents(tracks);
    tracks.sort((a, b) -> rootOf(a, namesEvents).compareTo(rootOf(b, namesEvents)));
    Buffer buffer = new Buffer(out);
    for (Track track : tracks) {
      IntLongHashMap periods = new IntLongHashMap();
      for (int row : track.rows()) {
        periods.addTo(paths.ofRow(StackTree.EMPTY, row, functions), export.profile().period(row));
      }
      byte[] root = Text.encode(rootOf(track, namesEvents));
      String unit = track.metric().unit();
      for (Line line : sortedLines(periods, tree)) {
        buffer.add(root);
        for (int depth = 0; depth < line.ranks.length; depth++) {
          buffer.add((depth < line.ranks.length - 1 ? callers : leaves)[line.ranks[depth]]);
        }
        buffer.add((FoldedWeights.spelled(line.period, unit) + "\n").getBytes(US_ASCII));
      }
    }
    if (export.aggregate().lostSamples() > 0) {
      buffer.add(Text.encode(LossNote.of(export.aggregate().lostSamples()) + " 0\n"));
    }
    buffer.drain();
  }

  private static List<Line> sortedLines(IntLongHashMap periods, StackTree tree) {
    List<Line> lines = new ArrayList<>();
    for (IntLongCursor path : periods) {
      lines.add(new Line(tree.frames(path.key), path.value));
    }
    lines.sort((a, b) -> Arrays.compare(a.ranks, b.ranks));
    return lines;
  }

  private static String rootOf(Track track, boolean namesEvent) {
    String metric = FoldedNames.EVENT + FoldedNames.escaped(track.metric().name(), false) + "];";
    String thread = track.label().isEmpty() ? "" : FoldedNames.escaped(track.label(), false) + ";";
    return namesEvent ? metric + thread : thread;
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
