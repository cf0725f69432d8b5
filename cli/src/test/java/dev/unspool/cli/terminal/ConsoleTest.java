package dev.unspool.cli.terminal;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ConsoleTest {
  /** The message repeats the word, and is longer than the pipe. */
  @Test
  void aMessageWaitsForANonBlockingPipe(@TempDir Path folder) {
    require("python3");
    String reader =
        """
        import fcntl, os, subprocess
        source, sink = os.pipe()
        fcntl.fcntl(sink, fcntl.F_SETPIPE_SZ, 4096)
        os.set_blocking(sink, False)
        subprocess.Popen(["unspool", "x" * 100000], stderr=sink)
        os.close(sink)
        print(os.fdopen(source).read()[-40:], end="")
        """;
    assertThat(sh(folder, "python3 -c \"$1\"", reader)).endsWith("lists the commands\n");
  }
}
