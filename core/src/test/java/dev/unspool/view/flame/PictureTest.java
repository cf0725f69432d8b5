package dev.unspool.view.flame;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.unspool.profile.Aggregate;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.NodeList;

class PictureTest {
  private static org.w3c.dom.Document draw(Aggregate aggregate) throws Exception {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    new Picture(aggregate, aggregate.sampledMetrics().getFirst(), MadeStacks.names(aggregate), out)
        .write(MadeStacks.HOSTILE);
    return DocumentBuilderFactory.newInstance()
        .newDocumentBuilder()
        .parse(new ByteArrayInputStream(out.toByteArray()));
  }

  private static String find(Object picture, String path) throws Exception {
    return XPathFactory.newInstance().newXPath().evaluate(path, picture);
  }

  private static String ofBox(Object picture, String name, String path) throws Exception {
    return find(picture, "//g[starts-with(title, '" + name + " ')]/" + path);
  }

  @Test
  void hasABoxForEachCallWithAnyNameAsText() throws Exception {
    NodeList titles = draw(MadeStacks.server()).getElementsByTagName("title");
    assertThat(
            IntStream.range(0, titles.getLength()).mapToObj(i -> titles.item(i).getTextContent()))
        .containsExactly(
            "all (1.00 s, 100.0%)",
            "main (940.0 ms, 94.0%)",
            "parse (500.0 ms, 50.0%)",
            "parse (500.0 ms, 50.0%)",
            "peek (400.0 ms, 40.0%)",
            "read (100.0 ms, 10.0%)",
            "render (250.0 ms, 25.0%)",
            "hot_loop (250.0 ms, 25.0%)",
            "List<allocator<int> >::add (100.0 ms, 10.0%)",
            MadeStacks.HOSTILE + " (90.0 ms, 9.0%)",
            "[cut: no-table] (60.0 ms, 6.0%)",
            "stray\\xff\\x1b (60.0 ms, 6.0%)");
  }

  @Test
  void showsWeightAsWidthAndTheKindOfCode() throws Exception {
    Object picture = draw(MadeStacks.server());
    double whole = Double.parseDouble(ofBox(picture, "all", "rect/@width"));
    assertThat(Double.parseDouble(ofBox(picture, "peek", "rect/@width")))
        .isCloseTo(0.4 * whole, within(1.0));
    assertThat(ofBox(picture, "peek", "rect/@class")).isEqualTo("user inlined");
    assertThat(ofBox(picture, "read", "rect/@class")).isEqualTo("kernel");
    assertThat(ofBox(picture, "hot_loop", "rect/@class")).isEqualTo("jit");
    assertThat(ofBox(picture, "render", "rect[2]/@class")).isEqualTo("inferred");
  }

  @Test
  void aLongNameLosesItsOwnScopesAndNotThoseOfItsArguments() throws Exception {
    MadeStacks made = new MadeStacks("narrow");
    made.run(9, 1000, made.stack("wide"));
    made.run(1, 1000, made.stack("std::invoke<main(int)::lambda>;<a::B as Fn() -> c::D>::call"));
    Object picture = draw(made.builder.build());
    assertThat(find(picture, "//g[3]/text")).startsWith("invoke<main(");
    assertThat(find(picture, "//g[4]/text")).isEqualTo("call");
  }

  @Test
  void saysWhenItLeavesOutTheDepthsOfARecursion() throws Exception {
    MadeStacks made = new MadeStacks("deep");
    made.run(1, 1000, made.stack("descend;".repeat(20_000) + "bottom"));
    Object picture = draw(made.builder.build());
    assertThat(find(picture, "count(//g)")).isEqualTo("250");
    assertThat(find(picture, "//text[@class='note']"))
        .endsWith("only the outer 250 levels are drawn");
  }
}
