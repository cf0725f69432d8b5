package example;

import dev.unspool.CallStack;
import dev.unspool.Profile;
import dev.unspool.Recorder;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Records a command, and prints its hottest stacks. */
public final class Hottest {
  private Hottest() {}

  public static void main(String[] command) throws IOException, InterruptedException {
    Recorder.Result result = new Recorder().record(List.of(command), Path.of("perf.data"));
    for (CallStack stack : Profile.read(result.path()).byFunction().stacks()) {
      System.out.println(stack.samples() + " " + stack.frames().reversed());
    }
  }
}
