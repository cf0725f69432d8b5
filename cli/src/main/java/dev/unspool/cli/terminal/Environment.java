package dev.unspool.cli.terminal;

import dev.unspool.base.Text;
import dev.unspool.input.SearchPaths;
import java.io.FileInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * This process's arguments and variables, byte for byte. The JVM's own copies lose what is not
 * text.
 */
public final class Environment {
  /** The launcher hides the variables that are meant for a workload alone behind this prefix. */
  private static final String HIDDEN = "UNSPOOL_HIDDEN_";

  private static final String MAIN_CLASS = "dev.unspool.cli.Main";

  private Environment() {}

  public static List<String> arguments(String[] decoded) {
    List<String> all = read("/proc/self/cmdline");
    int skipped = all.size() - decoded.length;
    return skipped < 0 ? List.of(decoded) : all.subList(skipped, all.size());
  }

  /** What follows the main class on the JVM's command line. */
  public static List<String> ownArguments() {
    List<String> all = read("/proc/self/cmdline");
    int main = 0;
    while (main < all.size() && !all.get(main).endsWith(MAIN_CLASS)) {
      main++;
    }
    return all.subList(Math.min(main + 1, all.size()), all.size());
  }

  /** Each as {@code NAME=value}. */
  public static List<String> variables() {
    List<String> variables = new ArrayList<>();
    List<String> own = List.of(System.getProperty("unspool.own-variables", "").split(",", -1));
    for (String variable : read("/proc/self/environ")) {
      if (variable.startsWith(HIDDEN)) {
        variables.add(variable.substring(HIDDEN.length()));
      } else if (variable.indexOf('=') <= 0 || !own.contains(variable.split("=", 2)[0])) {
        variables.add(variable);
      }
    }
    return variables;
  }

  public static @Nullable String variable(String name) {
    for (String variable : variables()) {
      if (variable.startsWith(name + "=")) {
        return variable.substring(name.length() + 1);
      }
    }
    return null;
  }

  /** The folder in which perf keeps copies of the binaries that it has recorded. */
  public static @Nullable String buildIdCache() {
    return SearchPaths.usualCache(Environment::variable);
  }

  private static List<String> read(String path) {
    List<String> strings = new ArrayList<>();
    try (FileInputStream in = new FileInputStream(path)) {
      byte[] bytes = in.readAllBytes();
      for (int start = 0, end = 0; end < bytes.length; end++) {
        if (bytes[end] == 0) {
          strings.add(Text.decode(bytes, start, end - start));
          start = end + 1;
        }
      }
    } catch (IOException _) {
      // Without /proc the callers fall back on what the JVM has.
    }
    return strings;
  }
}
