import com.sun.management.HotSpotDiagnosticMXBean;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;

/** Tells of a flag before, during and after a recording that attaches to it. */
public class Watched {
  static void tell(String when) {
    var jvm = ManagementFactory.getPlatformMXBean(HotSpotDiagnosticMXBean.class);
    System.out.println(when + " " + jvm.getVMOption("DebugNonSafepoints").getValue());
  }

  public static void main(String[] words) throws Throwable {
    tell("before");
    Files.createFile(Path.of("started"));
    Routes.awaitStart(Path.of("perf.data"));
    Routes.main(new String[] {"400"});
    tell("during");
    Path ended = Files.createFile(Path.of("ended"));
    while (Files.exists(ended)) Thread.sleep(20);
    tell("after");
  }
}
