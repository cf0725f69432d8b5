import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

/** Loads, runs and unloads classes that differ only in their names, and so reuse the same memory. */
public class Unloading extends ClassLoader {
  public static void main(String[] words) throws Exception {
    String model = Files.readString(Path.of("Plugin0000.class"), StandardCharsets.ISO_8859_1);
    Routes.awaitStart(Path.of(words[0]));
    for (int number = 1000; number < 1020; number++) {
      byte[] bytes = model.replace("0000", "" + number).getBytes(StandardCharsets.ISO_8859_1);
      Class<?> plugin = new Unloading().defineClass(null, bytes, 0, bytes.length);
      Thread thread = new Thread((Runnable) plugin.getConstructor().newInstance(), "plugin" + number);
      thread.start();
      thread.join();
      plugin = null;
      thread = null;
      Thread.sleep(60);
      System.gc();
    }
  }
}
