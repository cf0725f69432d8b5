package dev.unspool.fdo.llvm;

import static dev.unspool.fdo.source.MadeInstances.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.unspool.base.Malformed;
import dev.unspool.fdo.source.FunctionName;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.junit.jupiter.api.Test;

class PseudoProbesTest {
  // The first halves of the MD5 sums of "a", "b" and "c".
  private static final String A = "0cc175b9c0f1b6a8";
  private static final String B = "92eb5ffee6ae2fec";
  private static final String C = "4a8a08f09d37b737";

  private static ByteBuffer section(String listing) {
    return ByteBuffer.wrap(bytes(listing)).order(ByteOrder.LITTLE_ENDIAN);
  }

  private static PseudoProbes read(String listing) {
    PseudoProbes probes =
        new PseudoProbes(section(A + "1100000000000000 01 61" + B + "2200000000000000 01 62"));
    probes.addSymbol("a", 100);
    probes.addSymbol("a", 500);
    probes.addSymbol("c", 900);
    probes.read(section(listing));
    return probes;
  }

  private static List<String> list(PseudoProbes probes) {
    return probes.between(1, 1000).stream()
        .map(
            probe ->
                "%d %s:%d.%d%s"
                    .formatted(
                        probe.address(),
                        probe.owner().name.symbol(),
                        probe.position().offset(),
                        probe.position().discriminator(),
                        probe.owner().caller == null ? "" : "@" + probe.owner().site.offset()))
        .toList();
  }

  @Test
  void addressesCountFromTheSymbolAndThenFromEachOther() {
    PseudoProbes probes = read(A + "02 01  01 80 04  02 c2 10 07   03" + B + "01 00  01 80 78");
    assertThat(list(probes)).containsExactly("104 a:1.0", "112 b:1.0@3", "120 a:2.7");
    assertThat(probes.callAt(120)).isNotNull();
    assertThat(probes.callAt(112)).isNull();
    assertThat(probes.checksum(new FunctionName("b"))).isEqualTo(0x22);
  }

  @Test
  void aSentinelNamesAColdPartAndNamesakesKeepTheirOrder() {
    String entry = A + "01 00  01 80 00";
    assertThat(list(read(entry + A + "02 00  00 20" + C + "05 80 02" + entry + entry)))
        .containsExactly("100 a:1.0", "500 a:1.0", "902 a:5.0");
  }

  @Test
  void oldCompilersGiveAddresses() {
    assertThat(list(read(A + "01 00  01 00 2000000000000000" + B + "01 00  01 80 08")))
        .containsExactly("32 a:1.0", "40 b:1.0");
  }

  @Test
  void damageIsNoticed() {
    for (String damaged :
        List.of(A + "02 00 01 80 00", C + "00 00", (A + "00 01 01").repeat(2000))) {
      assertThatThrownBy(() -> read(damaged)).isInstanceOf(Malformed.class);
    }
  }
}
