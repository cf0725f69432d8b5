package dev.unspool.cli.terminal;

import dev.unspool.base.Failure;
import dev.unspool.cli.options.Option;
import dev.unspool.linux.Descriptor;
import dev.unspool.linux.Launch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What unspool's caller had before the JVM changed it, as the launcher tells. */
public final class Inheritance {
  private Inheritance() {}

  /** A command that gets all of that. Null if there are no words. */
  public static @Nullable Launch launch(List<String> words) {
    return words.isEmpty()
        ? null
        : new Launch(
            words, Environment.variables(), descriptors(), signals("ignored"), signals("blocked"));
  }

  /** Any other descriptor that is open is the JVM's own. */
  public static Descriptor descriptor(String number, Option option) {
    if (!number.matches("\\d{1,9}") || !descriptors().contains(Integer.valueOf(number))) {
      throw new Failure(option + ": '" + number + "' is not the number of an open descriptor");
    }
    return new Descriptor(Integer.parseInt(number));
  }

  private static List<Integer> descriptors() {
    List<Integer> descriptors = new ArrayList<>();
    for (String number : System.getProperty("unspool.descriptors", "0,1,2").split(",", -1)) {
      if (!number.isEmpty()) {
        descriptors.add(Integer.parseInt(number));
      }
    }
    return descriptors;
  }

  private static long signals(String kind) {
    String mask = System.getProperty("unspool.signals." + kind, "");
    return mask.isEmpty() ? 0 : Long.parseUnsignedLong(mask, 16);
  }
}
