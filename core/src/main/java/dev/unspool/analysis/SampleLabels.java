package dev.unspool.analysis;

import dev.unspool.base.Text;
import dev.unspool.perfdata.Header;
import dev.unspool.perfdata.SampleType;
import dev.unspool.perfdata.trace.CodeNames;
import dev.unspool.perfdata.trace.Tracepoint;
import dev.unspool.pipeline.Sample;
import dev.unspool.profile.Names;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** Gives samples the labels that a report sorts by: {@code time}, {@code trace} and field names. */
public final class SampleLabels implements Function<Sample, Map<String, String>> {
  public static final Function<Sample, Map<String, String>> NONE = _ -> Map.of();

  private static final long SECOND = 1_000_000_000;
  private static final int MICROSECOND = 1000;

  public enum Flag {
    NANOSECONDS,
    /** Fields by their types, not as the kernel would print them. */
    RAW
  }

  private final Header header;
  private final Names names;
  private final List<String> wanted;
  private final long quantum;
  private final Set<Flag> flags;
  private final StringBuilder bytes = new StringBuilder();

  /** A sample's time is rounded down to a multiple of {@code quantum} nanoseconds. */
  public SampleLabels(Analysis analysis, List<String> wanted, long quantum, Set<Flag> flags) {
    header = analysis.header();
    names = analysis.names(null, false);
    this.wanted = wanted;
    this.quantum = quantum;
    this.flags = flags;
  }

  @Override
  public Map<String, String> apply(Sample sample) {
    Map<String, String> labels = new HashMap<>();
    for (String name : wanted) {
      labels.put(name, name.equals("time") ? time(sample) : fields(name, sample));
    }
    return labels;
  }

  private String time(Sample sample) {
    if (!sample.event().has(SampleType.TIME)) {
      return "unknown";
    }
    long time = sample.fields().time() / quantum * quantum;
    String nanos = Long.toString(SECOND + time % SECOND).substring(1);
    boolean isFine = flags.contains(Flag.NANOSECONDS) || quantum % MICROSECOND != 0;
    return time / SECOND + "." + (isFine ? nanos : nanos.substring(0, 6));
  }

  /** Empty for an event that has no such field. */
  private String fields(String name, Sample sample) {
    Tracepoint format = header.tracepointOf(sample.event());
    if (format == null || !sample.event().has(SampleType.RAW)) {
      return "";
    }
    ByteBuffer raw = sample.fields().raw();
    CodeNames code = new KernelCodeNames(names, sample);
    String field = format.fieldNamed(name);
    bytes.setLength(0);
    if (name.equals("trace") && flags.contains(Flag.RAW)) {
      format.printPlainly(raw, bytes);
    } else if (name.equals("trace")) {
      format.print(raw, code, bytes);
    } else if (field != null && flags.contains(Flag.RAW)) {
      format.printPlainly(field, raw, bytes);
    } else if (field != null) {
      format.printField(field, raw, code, bytes);
    }
    return Text.decode(bytes.toString().getBytes(StandardCharsets.ISO_8859_1)).replace('\n', ' ');
  }
}
