package dev.unspool.fdo.llvm;

import static dev.unspool.fdo.source.MadeInstances.bytes;
import static dev.unspool.fdo.source.MadeInstances.small;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.fdo.llvm.BinaryProfileWriter.Trait;
import dev.unspool.fdo.source.Dialect.Discriminator;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import dev.unspool.fdo.source.Position;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;

class ProfileWritersTest {
  /** By "type/flags", in the order of the file's table. */
  private static Map<String, byte[]> sections(InContext profile, Trait... traits) {
    byte[] file =
        new BinaryProfileWriter(Set.of(traits), name -> name.symbol().charAt(0))
            .write(List.of(profile), List.of(profile.instance()));
    assertThat(file).startsWith(bytes("84e4d0b1f4c994a853 67"));
    ByteBuffer in = ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).position(10);
    Map<String, byte[]> sections = new LinkedHashMap<>();
    for (long left = in.getLong(); left > 0; left--) {
      String key = in.getLong() + "/" + (in.getLong() >> 32);
      int offset = (int) in.getLong();
      sections.put(key, Arrays.copyOfRange(file, offset, offset + (int) in.getLong()));
    }
    return sections;
  }

  @Test
  void text() {
    assertThat(TextProfileWriter.write(List.of(small(""))))
        .asString()
        .isEqualTo("f:300:3\n 1.2: 200 g:7\n 4: h:5\n  0: 2\n");
  }

  @Test
  void flowSensitive() {
    Map<String, byte[]> file = sections(new InContext(List.of(), small("")), Trait.FLOW_SENSITIVE);
    assertThat(file.keySet()).containsExactly("1/4", "2/0", "6/0", "4/0", "32/0");
    assertThat(file.get("1/4")).startsWith(bytes("ca01 c801 03 02 01 10  904e c801 01"));
    assertThat(file.get("2/0")).isEqualTo(bytes("03 6600 6700 6800"));
    assertThat(file.get("4/0")).isEqualTo(bytes("01 00 00"));
    assertThat(file.get("32/0"))
        .isEqualTo(
            bytes(
                """
                03 00 ac02                   # head, f, total
                01  01 02 c801 01  01 07     # a line with one target
                01  04 00 02 05              # an inlined call
                01  00 00 02 00  00
                """));
  }

  @Test
  void probesHaveAChecksumAtEveryLevel() {
    Map<String, byte[]> file = sections(new InContext(List.of(), small("")), Trait.PROBES);
    assertThat(file.get("5/1")).isEqualTo(bytes("00 66 01  04 00 02 68 00"));
  }

  @Test
  void contexts() {
    Instance leaf = new Instance(new FunctionName("l.__uniq.1"));
    leaf.line(new Position(1, 0)).count = 9;
    List<CallSite> callers = List.of(new CallSite(new FunctionName("m"), new Position(8, 0)));
    Map<String, byte[]> file = sections(new InContext(callers, leaf), Trait.PROBES, Trait.CONTEXTS);
    assertThat(file.keySet()).containsExactly("1/2", "2/4", "6/0", "4/1", "32/0", "5/3");
    assertThat(file.get("6/0")).isEqualTo(bytes("01 02  00 08 00  01 00 00"));
    assertThat(file.get("32/0")).isEqualTo(bytes("00 00 00  01 01 00 09 00  00"));
    assertThat(file.get("5/3")).isEqualTo(bytes("00 6c 00"));
  }

  @Test
  void discriminatorsAreUnpackedUnlessFlowSensitive() {
    int packed = 4 << 8 | 3 << 1;
    assertThat(new LlvmDialect(false).decode(packed)).isEqualTo(new Discriminator(3, 4, 0));
    assertThat(new LlvmDialect(false).decode(4 << 2 | 1)).isEqualTo(new Discriminator(0, 4, 0));
    assertThat(new LlvmDialect(true).decode(packed)).isEqualTo(new Discriminator(packed, 1, 0));
  }
}
