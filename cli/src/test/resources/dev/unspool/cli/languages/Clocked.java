import java.nio.file.Files;
import java.nio.file.Path;

/** Its loop is compiled without any safepoint, and has inlined the method that reads the clock. */
public class Clocked {
  static long sink;

  static long read() {
    return System.nanoTime() & 1;
  }

  static void loop() {
    for (int i = 0; i < 500; i++) sink += read();
  }

  public static void main(String[] words) throws Exception {
    for (int i = 0; i < 20_000; i++) loop();
    Files.createFile(Path.of("compiled"));
    while (true) loop();
  }
}
