package dev.unspool.fdo.gcc;

import dev.unspool.base.Numbering;
import dev.unspool.base.Text;
import dev.unspool.fdo.source.CountSummary;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import dev.unspool.fdo.source.Instance.Inlinee;
import dev.unspool.fdo.source.Instance.Line;
import dev.unspool.fdo.source.Position;
import java.io.ByteArrayOutputStream;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** The {@code .afdo} file for {@code gcc -fauto-profile}. */
public final class AfdoWriter {
  private static final int MAGIC = 0x67636461;
  private static final int SUMMARY = 0xa8000000;
  private static final int NAMES = 0xaa000000;
  private static final int FUNCTIONS = 0xac000000;
  private static final int MODULES = 0xae000000;
  private static final int WORKING_SET = 0xaf000000;
  private static final int WORKING_SET_ROWS = 128;
  private static final int CALL_TARGET = 7;
  private static final int NO_FILE = -1;

  private final int version;
  private final AfdoNames names;

  private AfdoWriter(int version, Collection<Instance> functions) {
    this.version = version;
    names = new AfdoNames(functions);
  }

  public static byte[] write(GccRelease release, Collection<Instance> functions) {
    return new AfdoWriter(release.fileVersion(), functions).encode(functions);
  }

  private byte[] encode(Collection<Instance> functions) {
    Words bodies = new Words().word(functions.size());
    for (Instance function : functions) {
      bodies.counter(function.head);
      if (version >= 3) {
        bodies.counter(0); // when it first ran
      }
      putInstance(function, bodies.word(names.ofFunction(function.name)));
    }
    Words out = new Words().word(MAGIC).word(version).word(0);
    if (version >= 3) {
      putSummary(new CountSummary(functions), out);
    }
    out.section(NAMES, version >= 3 ? namesWithFiles() : plainNames());
    out.section(FUNCTIONS, bodies).word(MODULES).word(0).word(0);
    Words unread = new Words();
    for (int row = 0; row < WORKING_SET_ROWS; row++) {
      unread.word(0).counter(0);
    }
    return out.section(WORKING_SET, unread).toByteArray();
  }

  private void putInstance(Instance instance, Words out) {
    List<Inlinee> inlinees = instance.inlinees();
    out.word(instance.lines.size()).word(inlinees.size());
    for (Map.Entry<Position, Line> entry : instance.lines.entrySet()) {
      Line line = entry.getValue();
      out.position(entry.getKey()).word(line.callees.size()).counter(line.count);
      for (Map.Entry<FunctionName, Long> callee : line.callees.entrySet()) {
        out.word(CALL_TARGET).counter(names.ofCallee(callee.getKey())).counter(callee.getValue());
      }
    }
    for (Inlinee inlinee : inlinees) {
      out.position(inlinee.position()).word(names.ofCallee(inlinee.instance().name));
      putInstance(inlinee.instance(), out);
    }
  }

  private Words plainNames() {
    Words out = new Words().word(names.all().size());
    for (FunctionName name : names.all()) {
      out.string(name.symbol());
    }
    return out;
  }

  private Words namesWithFiles() {
    Numbering<String> files = new Numbering<>();
    Words symbols = new Words().word(names.all().size());
    for (FunctionName name : names.all()) {
      symbols.string(name.symbol());
      symbols.word(name.file().isEmpty() ? NO_FILE : files.of(name.file()));
    }
    Words out = new Words().word(files.all().size());
    files.all().forEach(out::string);
    out.writeBytes(symbols.toByteArray());
    return out;
  }

  private static void putSummary(CountSummary summary, Words out) {
    List<CountSummary.Cutoff> cutoffs = summary.cutoffs();
    out.word(SUMMARY).counter(summary.total).counter(summary.highest());
    out.counter(summary.highestHead).counter(summary.size()).counter(summary.functions);
    out.counter(cutoffs.size());
    for (CountSummary.Cutoff cutoff : cutoffs) {
      out.word(cutoff.perMillion()).counter(cutoff.least()).counter(cutoff.number());
    }
  }

  /** The file's numbers, in little-endian order. Version 1 counts sizes in words. */
  private final class Words extends ByteArrayOutputStream {
    Words word(int value) {
      for (int shift = 0; shift < Integer.SIZE; shift += Byte.SIZE) {
        write(value >>> shift);
      }
      return this;
    }

    Words counter(long value) {
      return word((int) value).word((int) (value >>> Integer.SIZE));
    }

    Words position(Position position) {
      return word(position.offset() << 16 | position.discriminator());
    }

    void string(String string) {
      byte[] text = Text.encode(string);
      int size = version == 1 ? (text.length + Integer.BYTES) & -Integer.BYTES : text.length + 1;
      word(version == 1 ? size / Integer.BYTES : size).writeBytes(text);
      writeBytes(new byte[size - text.length]);
    }

    Words section(int tag, Words content) {
      word(tag).word(version == 1 ? content.size() / Integer.BYTES : content.size());
      writeBytes(content.toByteArray());
      return this;
    }
  }
}
