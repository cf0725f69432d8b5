package dev.unspool.record.jit;

import static dev.unspool.testing.Tools.require;
import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.sh;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.unspool.base.TreePath;
import dev.unspool.finder.BinaryFinder;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.PerfMaps;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Root and the files in a shared folder that are said to come from some process. */
@Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LeftoversTest {
  @TempDir Path dir;
  private Process process;
  private int pid;

  private void startAs(int user) throws IOException {
    requireRoot(dir);
    require("setpriv");
    sh(dir, "chmod 1777 .");
    process =
        new ProcessBuilder("setpriv", "--reuid", "" + user, "cat").directory(dir.toFile()).start();
    pid = (int) process.pid();
    process.outputWriter().append('\n').flush();
    assumeTrue(process.getInputStream().read() == '\n', "root cannot become another user");
  }

  @AfterEach
  void endTheProcess() {
    if (process != null) {
      process.destroyForcibly().onExit().join();
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, true, true",
    "0, false, true",
    "1234, true, true",
    "1234, false, false",
    "1235, true, false"
  })
  void aJitdumpIsUsedIfItIsRootsOrItsRunningProcessVouches(
      int owner, boolean isRunning, boolean isUsed) throws IOException {
    startAs(1234);
    ByteBuffer header = ByteBuffer.allocate(40).order(ByteOrder.LITTLE_ENDIAN);
    header.putInt(0x4a695444).putInt(1).putInt(header.capacity());
    Path dump = Files.write(dir.resolve("jit-" + pid + ".dump"), header.array());
    Files.setAttribute(dump, "unix:uid", owner);
    if (!isRunning) {
      endTheProcess();
    }

    assertThat(copiedByTheRecorder(dump)).hasSize(isUsed ? 1 : 0);
    assertThat(BinaryFinder.local().jitDump(dump.toString()) != null).isEqualTo(isUsed);
    assertThat(new BinaryFinder(TreePath.local("/"), List.of(), false).jitDump(dump.toString()))
        .as("under --symfs")
        .isNotNull();
  }

  private List<PerfMaps.Copy> copiedByTheRecorder(Path dump) throws IOException {
    var file = new MmapRecord.FileId(0, 0, (Long) Files.getAttribute(dump, "unix:ino"), 0, "");
    JitDumps dumps = new JitDumps();
    dumps.mapped(
        new MmapRecord(pid, pid, 0, 0, 0, file, MmapRecord.EXECUTE, false, dump.toString()));
    List<PerfMaps.Copy> copies = new ArrayList<>();
    dumps.copyInto(copies);
    dumps.close();
    return copies;
  }
}
