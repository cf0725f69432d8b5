package dev.unspool.view.header;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.Feature;
import dev.unspool.perfdata.Header;
import dev.unspool.view.Output;
import java.time.Instant;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;

/** A recording's features as comment lines: {@code --header}. */
public final class HeaderPrinter {
  private static final long SECOND = 1_000_000_000;

  /** perf's name for each feature, at its id. */
  private static final List<String> NAMES =
      List.of(
          ("RESERVED TRACING_DATA BUILD_ID HOSTNAME OSRELEASE VERSION ARCH NRCPUS CPUDESC CPUID"
                  + " TOTAL_MEM CMDLINE EVENT_DESC CPU_TOPOLOGY NUMA_TOPOLOGY BRANCH_STACK"
                  + " PMU_MAPPINGS GROUP_DESC AUXTRACE STAT CACHE SAMPLE_TIME MEM_TOPOLOGY CLOCKID"
                  + " DIR_FORMAT BPF_PROG_INFO BPF_BTF COMPRESSED CPU_PMU_CAPS CLOCK_DATA"
                  + " HYBRID_TOPOLOGY PMU_CAPS")
              .split(" ", -1));

  private static final List<String> CLOCKS =
      List.of("realtime,monotonic,,,monotonic_raw,,,boottime,,,,tai".split(",", -1));

  private final Header header;
  private final Output out;

  public HeaderPrinter(Header header, Output out) {
    this.header = header;
    this.out = out;
  }

  /** {@code written} is the time of the recording's file. */
  public void print(Instant written, boolean withTopology) {
    DateTimeFormatter date = DateTimeFormatter.ofPattern("EEE MMM ppd HH:mm:ss uuuu", Locale.US);
    line("========");
    line("captured on    : " + date.format(written.atZone(ZoneId.systemDefault())));
    line("header version : 1");
    line("data offset    : " + header.recordsAt());
    line("data size      : " + header.recordsSize());
    line("feat offset    : " + (header.recordsAt() + header.recordsSize()));
    StringBuilder missing = new StringBuilder();
    for (int id = 1; id < NAMES.size(); id++) {
      Cursor in = header.feature(id);
      try {
        if (in == null) {
          missing.append(NAMES.get(id)).append(' ');
        } else if (!Topology.isPart(id)) {
          printFeature(id, in);
        } else if (withTopology) {
          Topology.describe(id, in, header).forEach(this::line);
        } else {
          line(NAMES.get(id) + " info available, use -I to display");
        }
      } catch (Malformed problem) {
        line(NAMES.get(id) + " is damaged: " + problem.message());
      }
    }
    line("missing features: " + missing);
    line("========");
    out.line("#");
  }

  private void printFeature(int id, Cursor in) {
    switch (id) {
      case Feature.HOSTNAME -> line("hostname : " + Header.string(in));
      case Feature.OS_RELEASE -> line("os release : " + Header.string(in));
      case Feature.VERSION -> line("perf version : " + Header.string(in));
      case Feature.ARCH -> line("arch : " + Header.string(in));
      case Feature.CPU_COUNT -> {
        long available = in.u32();
        line("nrcpus online : " + in.u32());
        line("nrcpus avail : " + available);
      }
      case Feature.CPU_DESCRIPTION -> line("cpudesc : " + Header.string(in));
      case Feature.CPU_ID -> line("cpuid : " + Header.string(in));
      case Feature.TOTAL_MEMORY -> line("total memory : " + in.u64() + " kB");
      case Feature.COMMAND_LINE -> line("cmdline : " + String.join(" ", Header.strings(in)) + " ");
      case Feature.EVENT_DESCRIPTIONS -> header.events().all().forEach(this::printEvent);
      case Feature.BRANCH_STACK -> line("contains samples with branch stack");
      case Feature.PMU_MAPPINGS -> printUnits(in);
      case Feature.GROUPS -> {
        for (String entry : EventList.grouped(header)) {
          if (entry.endsWith("}")) {
            line("group: " + entry);
          }
        }
      }
      case Feature.AUXTRACE -> line("contains AUX area data (e.g. instruction trace)");
      case Feature.STAT -> line("contains stat data");
      case Feature.SAMPLE_TIME -> printTimes(in.u64(), in.u64());
      case Feature.CLOCK_RESOLUTION -> line("clockid frequency: " + 1000 * in.u64() + " MHz");
      case Feature.DIRECTORY_FORMAT -> line("directory data version : " + in.u64());
      case Feature.COMPRESSED ->
          line(
              ("compressed : " + (in.skip(4).u32() == 1 ? "Zstd" : "Unknown"))
                  + (", level = " + in.u32() + ", ratio = " + in.u32()));
      case Feature.CPU_PMU_CAPABILITIES -> line("cpu pmu capabilities: " + capabilities(in));
      case Feature.CLOCK_DATA -> printClock(WallClock.of(header));
      case Feature.PMU_CAPABILITIES -> {
        for (long left = in.u32(); left > 0; left--) {
          String capabilities = capabilities(in);
          line(Header.string(in) + " pmu capabilities: " + capabilities);
        }
      }
      default -> {}
    }
  }

  private void printEvent(Event event) {
    StringJoiner ids = new StringJoiner(", ", ", id = { ", " }").setEmptyValue("");
    for (long id : event.ids()) {
      ids.add(Long.toUnsignedString(id));
    }
    line("event : name = " + event.name() + ", " + ids + ", " + AttrText.of(event.attr(), " = "));
  }

  private void printUnits(Cursor in) {
    StringJoiner units = new StringJoiner(", ").setEmptyValue("not available");
    for (long left = in.u32(); left > 0; left--) {
      long type = in.u32();
      units.add(Header.string(in) + " = " + type);
    }
    line("pmu mappings: " + units);
  }

  private static String capabilities(Cursor in) {
    StringJoiner list = new StringJoiner(", ").setEmptyValue("not available");
    for (long left = in.u32(); left > 0; left--) {
      list.add(Header.string(in) + "=" + Header.string(in));
    }
    return list.toString();
  }

  private void printTimes(long first, long last) {
    line("time of first sample : " + microseconds(first));
    line("time of last sample : " + microseconds(last));
    line(String.format(Locale.ROOT, "sample duration : %10.3f ms", (last - first) / 1e6));
  }

  private void printClock(WallClock clock) {
    int id = clock.clockId();
    String name = id >= 0 && id < CLOCKS.size() ? CLOCKS.get(id) : "";
    line("clockid: " + name + " (" + id + ")");
    line(
        ("reference time: " + clock.format(clock.own(), false))
            + (" = " + microseconds(clock.wall()) + " (TOD)")
            + (" = " + nanoseconds(clock.own()) + " (" + name + ")"));
  }

  private static String nanoseconds(long time) {
    return String.format(Locale.ROOT, "%d.%09d", time / SECOND, time % SECOND);
  }

  private static String microseconds(long time) {
    return String.format(Locale.ROOT, "%d.%06d", time / SECOND, time % SECOND / 1000);
  }

  /** A line break in a command line must not end the comment. */
  private void line(String text) {
    out.text("# ").name(text.replace("\n", "\\\n# ")).put('\n');
  }
}
