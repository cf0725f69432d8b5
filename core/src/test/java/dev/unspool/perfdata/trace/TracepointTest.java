package dev.unspool.perfdata.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Random;
import org.junit.jupiter.api.Test;

class TracepointTest {
  private static final String LAYOUT =
      """
      name: probe
      ID: 7
      format:
      \tfield:unsigned short common_type;\toffset:0;\tsize:2;\tsigned:0;

      \tfield:int ret;\toffset:4;\tsize:4;\tsigned:1;
      \tfield:unsigned long where;\toffset:8;\tsize:8;\tsigned:0;
      \tfield:char comm[4];\toffset:16;\tsize:4;\tsigned:0;
      \tfield:__data_loc char[] path;\toffset:20;\tsize:4;\tsigned:0;
      \tfield:__u8 ip[4];\toffset:24;\tsize:4;\tsigned:0;

      print fmt:\s""";
  private static final String PAIRS =
      "ret=-2 where=18446744073709547520 comm=bash path=/x ip=ARRAY[0a, 00, 00, 05]";

  private static ByteBuffer sample(ByteOrder order) {
    ByteBuffer raw = ByteBuffer.allocate(32).order(order);
    raw.putInt(7).putInt(-2).putLong(-4096).put("bash".getBytes(StandardCharsets.US_ASCII));
    return raw.putInt((3 << 16) | 28).put(new byte[] {10, 0, 0, 5, '/', 'x', 0, 0}).flip();
  }

  private static String print(String format, ByteBuffer raw) {
    StringBuilder out = new StringBuilder();
    new Tracepoint("test", LAYOUT + format, new TracingData(ByteBuffer.allocate(0)))
        .print(raw, (_, withOffset) -> withOffset ? "kfree+0x10" : "kfree", out);
    return out.toString();
  }

  /** In a format, ' stands for the double quote. */
  private static void check(String format, String text) {
    for (ByteOrder order : new ByteOrder[] {ByteOrder.LITTLE_ENDIAN, ByteOrder.BIG_ENDIAN}) {
      assertThat(print(format.replace('\'', '"'), sample(order))).as(format).isEqualTo(text);
    }
  }

  @Test
  void conversionsAreThoseOfPrintf() {
    check(
        "'%d %u %hhx %#lx%%', REC->ret, REC->ret, REC->ret, REC->where",
        "-2 4294967294 fe 0xfffffffffffff000%");
    check("'[%04d|%-4d|%4o|%.3X|%*d]', REC->ret, 1, 8, 10, 3, 7", "[-002|1   |  10|00A|  7]");
    check("'%s ' '%5s %.2s %c', REC->comm, __get_str(path), REC->comm, 65", "bash    /x ba A");
    check(
        "'%p %ps %pS %pI4', (void *)0, REC->where, REC->where, REC->ip",
        "(nil) kfree kfree+0x10 10.0.0.5");
  }

  @Test
  void expressionsAreThoseOfC() {
    check("'%d %d %d', 1 + 2 * 3 << 1, 7 - 2 - 1, REC->ip[3] & ~1 | !REC->ret", "14 4 4");
    check("'%s', REC->ret > 0 ? 'up' : (REC)->ret < -1 ? REC->comm : 'one'", "bash");
    check("'%d %d', REC->where > 1, (long)REC->where > 1", "1 0");
    check("'%d %d', (u8)REC->ret, (gfp_t)(1UL << 4) / 0", "254 0");
  }

  @Test
  void tablesNameValuesAndFlags() {
    check(
        "'%s', __print_flags(REC->ip[0] | 1, '|', { 2, 'B' }, { UNSEEN, 'U' }, { (1 << 3), 'D' })",
        "B|D|0x1");
    check(
        "'%s', __print_symbolic(REC->ret, { 0, 'OK' }, { -2, 'ENOENT' }, { -1, ((void *)0) })",
        "ENOENT");
    check("'%s', __print_symbolic(0, { UNSEEN, 'wrong' })", "0x0");
    check(
        "'%s', __print_hex(__get_dynamic_array(path), __get_dynamic_array_len(path))", "2f 78 00");
  }

  @Test
  void whatCannotBeInterpretedComesAsPairs() {
    check("'%s', jiffies_to_text(REC->ret)", PAIRS);
    check("'%d %d', REC->ret", PAIRS);
    check("'%d', REC->ip[4]", PAIRS);
    check("'%d', " + "(".repeat(50_000), PAIRS);
    check("'%d', " + "REC->ret + ".repeat(50_000) + "1", PAIRS);
    assertThat(print("\"%s\", __get_str(path)", sample(ByteOrder.BIG_ENDIAN).limit(10)))
        .isEqualTo("ret=-2");
  }

  @Test
  void aGarbledFormatNeverEndsTheCommand() {
    String sound =
        "\"%-8s %*d %pI6c\", __print_flags(REC->ret, \"|\", {1, \"A\"}), 2, (int)REC->ip[1] ? 1 : 0, REC->ip";
    Random random = new Random(1);
    for (int i = 0; i < 2000; i++) {
      char[] letters = sound.toCharArray();
      letters[random.nextInt(letters.length)] = letters[random.nextInt(letters.length)];
      assertThat(print(new String(letters), sample(ByteOrder.LITTLE_ENDIAN))).isNotEmpty();
    }
  }
}
