package dev.unspool.view.flame;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.unspool.base.Json;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Puts the page's markup, style and script, and its data, into one file. */
final class Document {
  private static final List<String> STYLES =
      List.of("theme", "base", "layout", "controls", "panel");

  /** Each follows those that it imports. They become one module, so their names must differ. */
  private static final List<String> MODULES =
      List.of(
          ("dom format columns view run profile selection noise verdicts costs paths boxes search palette painter"
                  + " tip graph axis activity track lanes chart lanetip timeline choices rows table"
                  + " binaries details health keys main")
              .split(" "));

  private static final String END_OF_IMPORT = ".js\";\n";

  private Document() {}

  static void write(Consumer<Json> data, OutputStream out) throws IOException {
    String markup = resource("page.html");
    int endOfHead = markup.indexOf("</head>");
    int endOfBody = markup.indexOf("</body>");
    StringBuilder text = new StringBuilder(markup.substring(0, endOfHead)).append("<style>\n");
    for (String style : STYLES) {
      text.append(resource(style + ".css"));
    }
    text.append("</style>\n").append(markup, endOfHead, endOfBody);
    out.write(
        text.append("<script id=\"data\" type=\"application/json\">").toString().getBytes(UTF_8));

    Json json = new Json(out);
    data.accept(json);
    json.finish();

    text = new StringBuilder("</script>\n<script type=\"module\">\n");
    for (String module : MODULES) {
      text.append(withoutImports(resource(module + ".js")));
    }
    text.append("</script>\n").append(markup, endOfBody, markup.length());
    out.write(text.toString().getBytes(UTF_8));
  }

  private static String withoutImports(String module) {
    int last = module.lastIndexOf(END_OF_IMPORT);
    return last < 0 ? module : module.substring(last + END_OF_IMPORT.length());
  }

  private static String resource(String name) throws IOException {
    try (InputStream in = Objects.requireNonNull(Document.class.getResourceAsStream(name), name)) {
      return new String(in.readAllBytes(), UTF_8);
    }
  }
}
