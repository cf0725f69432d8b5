package dev.unspool.base;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import org.junit.jupiter.api.Test;

class JsonTest {
  private final ByteArrayOutputStream out = new ByteArrayOutputStream();

  private String nested(Json json) {
    json.object().member("n", -5_000_000_000L).member("x", 0.5).member("no", Double.NaN);
    json.array("a").object().member("t", true).name("v").values(new int[] {0, 10}).end().end();
    json.object("e").end().end().finish();
    return out.toString(US_ASCII);
  }

  @Test
  void isCompactUnlessLinesAreAskedFor() {
    assertThat(nested(new Json(out)))
        .isEqualTo(
            "{\"n\":-5000000000,\"x\":0.5,\"no\":null,\"a\":[{\"t\":true,\"v\":[0,10]}],\"e\":{}}");
  }

  @Test
  void outerLevelsGetLines() {
    assertThat(nested(new Json(out, 2)))
        .isEqualTo(
            """
            {
              "n": -5000000000,
              "x": 0.5,
              "no": null,
              "a": [
                {"t": true, "v": [0, 10]}
              ],
              "e": {}
            }
            """);
  }

  @Test
  void aStringCannotLeaveAScriptElementOrSteerATerminal() {
    new Json(out).value("</script><!--&\"\\\033\u2028\udcff").finish();
    assertThat(out.toString(US_ASCII))
        .isEqualTo("\"\\u003c/script\\u003e\\u003c!--\\u0026\\\"\\\\\\u001b\\u2028\\udcff\"");
  }

  @Test
  void aValueMayBeLongerThanTheBuffer() {
    new Json(out).value("x".repeat(100_000)).finish();
    assertThat(out.toString(US_ASCII)).isEqualTo('"' + "x".repeat(100_000) + '"');
  }
}
