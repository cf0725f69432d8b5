package dev.unspool.exchange.pprof;

import dev.unspool.base.Text;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The string table of a profile that is being written. Each goes in when it is first used. */
final class Strings {
  private final ProtobufWriter profile;
  private final Map<String, Integer> numbers = new HashMap<>();

  Strings(ProtobufWriter profile) {
    this.profile = profile;
    var _ = of("");
  }

  int of(@Nullable String text) {
    if (text == null) {
      return 0;
    }
    Integer number = numbers.get(text);
    if (number == null) {
      number = numbers.size();
      numbers.put(text, number);
      profile.bytes(Schema.STRING, Text.encode(text));
    }
    return number;
  }
}
