package dev.unspool.perfdata.trace;

import dev.unspool.base.Cursor;
import dev.unspool.base.Malformed;
import dev.unspool.perfdata.trace.Term.Constant;
import dev.unspool.perfdata.trace.Term.Literal;
import dev.unspool.perfdata.trace.Term.Words;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/** The macros that the kernel leaves unexpanded in a {@code print fmt}. */
final class Macros {
  private record Row(long value, String name) {}

  private Macros() {}

  /** {@code __get_str} and its kin, which take the bare name of a field. */
  static Term getter(String name, Slot array) {
    return switch (name.replace("_rel_", "_")) {
      case "__get_str", "__get_dynamic_array", "__get_sockaddr" -> array;
      case "__get_dynamic_array_len" -> raw -> array.bytes(raw).remaining();
      case "__get_bitmask", "__get_cpumask" -> (Words) (raw, out) -> mask(array.bytes(raw), out);
      default -> throw new Malformed("a format calls " + name);
    };
  }

  static Term call(String name, List<Term> arguments) {
    int count = arguments.size();
    Term first = count > 0 ? arguments.getFirst() : new Constant(0, false);
    return switch (name) {
      case "__print_flags", "__print_flags_u64" ->
          flags(first, argument(arguments, 1), rows(arguments, 2));
      case "__print_symbolic", "__print_symbolic_u64" -> symbolic(first, rows(arguments, 1));
      case "__print_hex" -> hex(first, argument(arguments, 1), " ");
      case "__print_hex_str" -> hex(first, argument(arguments, 1), "");
      case "__print_array" -> array(first, argument(arguments, 1), argument(arguments, 2));
      case "__builtin_expect" -> first;
      case "__builtin_constant_p" -> new Constant(first instanceof Constant ? 1 : 0, true);
      case "__fswab16", "__builtin_bswap16" -> raw -> Long.reverseBytes(first.number(raw)) >>> 48;
      case "__fswab32", "__builtin_bswap32" -> raw -> Long.reverseBytes(first.number(raw)) >>> 32;
      case "__fswab64", "__builtin_bswap64" -> raw -> Long.reverseBytes(first.number(raw));
      default -> throw new Malformed("a format calls " + name);
    };
  }

  private static Term argument(List<Term> arguments, int index) {
    if (index >= arguments.size()) {
      throw new Malformed("a macro lacks an argument");
    }
    return arguments.get(index);
  }

  /** Leaves out the rows whose value is unknown, and the one without a name that ends a table. */
  private static List<Row> rows(List<Term> arguments, int first) {
    List<Row> rows = new ArrayList<>();
    for (int i = first; i + 1 < arguments.size(); i += 2) {
      if (arguments.get(i) instanceof Constant(long value, boolean isKnown)
          && isKnown
          && arguments.get(i + 1) instanceof Literal(String name)) {
        rows.add(new Row(value, name));
      }
    }
    return rows;
  }

  /** The bits of a field as they lie, without the sign that widening it would add. */
  private static long bits(Term term, long value) {
    return term instanceof Slot slot ? Term.narrow(value, slot.itemSize(), false) : value;
  }

  private static Words flags(Term word, Term between, List<Row> rows) {
    String separator = between instanceof Literal(String text) ? text : "";
    return (raw, out) -> {
      long rest = bits(word, word.number(raw));
      String gap = "";
      for (Row row : rows) {
        if (row.value() != 0 && (rest & row.value()) == row.value()) {
          out.append(gap).append(row.name());
          rest &= ~row.value();
          gap = separator;
        }
      }
      if (rest != 0) {
        out.append(gap).append("0x").append(Long.toHexString(rest));
      }
    };
  }

  private static Words symbolic(Term word, List<Row> rows) {
    return (raw, out) -> {
      long value = bits(word, word.number(raw));
      for (Row row : rows) {
        if (bits(word, row.value()) == value) {
          out.append(row.name());
          return;
        }
      }
      out.append("0x").append(Long.toHexString(value));
    };
  }

  private static Words hex(Term array, Term length, String separator) {
    HexFormat format = HexFormat.ofDelimiter(separator);
    return (raw, out) -> format.formatHex(out, array.bytes(raw).copy(length.number(raw)));
  }

  /** In decimal between spaces, which is perf's form and not the kernel's. */
  private static Words array(Term array, Term count, Term itemSize) {
    return (raw, out) -> {
      Cursor in = array.bytes(raw);
      for (long i = 0; i < count.number(raw); i++) {
        long item = in.unsigned((int) itemSize.number(raw));
        out.append(i > 0 ? " " : "").append(Long.toUnsignedString(item));
      }
    };
  }

  /** The highest bits first, with a comma between each 32. */
  private static void mask(Cursor in, StringBuilder out) {
    int words = in.remaining() / 4;
    boolean swapsHalves = in.bytes().order() == ByteOrder.BIG_ENDIAN && words % 2 == 0;
    for (int word = words - 1; word >= 0; word--) {
      int bits = in.bytes().getInt(in.position() + 4 * (swapsHalves ? word ^ 1 : word));
      out.append(HexFormat.of().toHexDigits(bits)).append(word > 0 ? "," : "");
    }
  }
}
