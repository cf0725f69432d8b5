package dev.unspool.fdo.gcc;

import static dev.unspool.fdo.source.MadeInstances.bytes;
import static dev.unspool.fdo.source.MadeInstances.small;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.fdo.source.Dialect.Discriminator;
import dev.unspool.fdo.source.FunctionName;
import dev.unspool.fdo.source.Instance;
import dev.unspool.fdo.source.Position;
import java.nio.charset.StandardCharsets;
import java.util.List;
import org.junit.jupiter.api.Test;

class AfdoWriterTest {
  private static final String BODY =
      """
      01000000 01000000 01000000                 # f, with one line and one inlined call
      02000100 01000000 c800000000000000         # 1.2, with one target
      07000000 0200000000000000 0700000000000000 # g
      00000400 03000000 01000000 00000000        # at 4: h
      00000000 00000000 0200000000000000
      000000ae 00000000 00000000                 # no modules
      000000af
      """;

  private static byte[] write(int release, Instance... functions) {
    return AfdoWriter.write(new GccRelease(release), List.of(functions));
  }

  @Test
  void version1CountsInWords() {
    assertThat(write(11, small("")))
        .startsWith(
            bytes(
                """
                61646367 01000000 00000000
                000000aa 09000000 04000000
                01000000 00000000 01000000 66000000 01000000 67000000 01000000 68000000
                000000ac 17000000 01000000 0300000000000000
                """
                    + BODY
                    + "80010000"));
  }

  @Test
  void version2CountsInBytes() {
    for (int release = 12; release <= 15; release++) {
      assertThat(write(release, small("")))
          .startsWith(
              bytes(
                  """
                  61646367 02000000 00000000
                  000000aa 1b000000 04000000 01000000 00 02000000 6600 02000000 6700 02000000 6800
                  000000ac 5c000000 01000000 0300000000000000
                  """
                      + BODY
                      + "00060000"));
    }
  }

  @Test
  void version3HasASummaryAndFiles() {
    assertThat(write(16, small("a.c")))
        .startsWith(
            bytes(
                """
                61646367 03000000 00000000 000000a8
                ca00000000000000 c800000000000000 0300000000000000 # total, highest, highest head
                0200000000000000 0100000000000000 1000000000000000 # counts, functions, cutoffs
                10270000 c800000000000000 0100000000000000         # 1%
                """))
        .containsSequence(
            bytes(
                """
                301b0f00 c800000000000000 0100000000000000         # 99%
                583e0f00 0200000000000000 0200000000000000         # 99.9%
                """))
        .containsSequence(
            bytes(
                """
                000000aa 37000000 01000000 04000000 612e6300       # one file
                04000000 01000000 00 ffffffff 02000000 6600 00000000
                02000000 6700 ffffffff 02000000 6800 ffffffff
                000000ac 64000000 01000000 0300000000000000 0000000000000000
                """
                    + BODY));
  }

  @Test
  void staticNamesakesGetASpellingEach() {
    Instance caller = new Instance(new FunctionName("main"));
    caller.inlinedAt(new Position(1, 0), new FunctionName("f", "b.c")).line(new Position(0, 0));
    String file =
        new String(write(16, small("a.c"), small("b.c"), caller), StandardCharsets.ISO_8859_1);
    assertThat(file)
        .containsPattern("(?s)a\\.c\0.*b\\.c\0.*f\\.lto_priv\\.1\0\0\0\0\0")
        .contains("f.lto_priv.4\0\1\0\0\0", "\2\0\0\0f\0\377\377\377\377");
  }

  @Test
  void eachReleaseHasItsNamesAndDiscriminators() {
    List<String> symbols =
        List.of("f._omp_fn.0.cold", "_Z1fP1x.Frame.actor", "f.part.0.isra.0", "f.partial", "f.0");
    assertThat(symbols.stream().map(new GccRelease(16)::name))
        .containsExactly("f._omp_fn.0", "_Z1fP1x.Frame.actor", "f", "f.partial", "f.0");
    assertThat(symbols.stream().map(new GccRelease(15)::name))
        .containsExactly("f", "_Z1fP1x", "f", "f", "f");
    int packed = 5 << 15 | 8 << 8 | 3;
    assertThat(new GccRelease(16).decode(packed)).isEqualTo(new Discriminator(3, 8, 5));
    assertThat(new GccRelease(16).decode(3)).isEqualTo(new Discriminator(3, 1, 0));
    assertThat(new GccRelease(13).decode(300)).isEqualTo(new Discriminator(300, 1, 0));
    assertThat(new GccRelease(12).decode(300)).isEqualTo(new Discriminator(0, 1, 0));
  }
}
