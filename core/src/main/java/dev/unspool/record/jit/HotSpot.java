package dev.unspool.record.jit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Text;
import dev.unspool.base.Trust;
import dev.unspool.linux.Proc;
import dev.unspool.linux.Signals;
import java.io.IOException;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** Has a JVM write its /tmp/perf-PID.map, as {@code jcmd PID Compiler.perfmap} does. */
final class HotSpot {
  /** The protocol's version, a command, and always three arguments. */
  private static final String REQUEST = "1\0jcmd\0Compiler.perfmap\0\0\0";

  private static final String SUCCESS = "0\n";
  private static final String CAPABILITIES = "sun.rt.jvmCapabilities\0";
  private static final int LARGEST_COUNTERS = 2 << 20;
  private static final int SOCKET_LOOKS = 100;
  private static final long NANOS_BETWEEN_LOOKS = 10_000_000;

  /** An option that turns attaching off, and those that name files in which it could hide. */
  private static final List<String> DOUBTFUL_OPTIONS =
      List.of("+DisableAttachMechanism", "-XX:Flags=", "-XX:VMOptionsFile=", "\0@", "=@", " @");

  private final int pid;
  private final int ownPid;
  private final String tmp;

  /** {@code ownPid} is the number that the process has in its own namespace. */
  HotSpot(int pid, int ownPid) {
    this.pid = pid;
    this.ownPid = ownPid;
    tmp = "/proc/" + pid + "/root/tmp/";
  }

  /** OpenJ9 has a libjvm.so too, but answers SIGQUIT with a dump. */
  boolean isRunning() {
    String maps = Proc.text("/proc/" + pid + "/maps");
    return maps.contains("/libjvm.so") && !maps.contains("/libj9");
  }

  /** False if it did not, and need not be asked again. */
  boolean writeMap() {
    Path socket = Path.of(tmp + ".java_pid" + ownPid);
    try {
      if (!isRunning() || !(Files.exists(socket) || startListener(socket)) || !isOwn(socket)) {
        return false;
      }
      try (SocketChannel jvm = SocketChannel.open(UnixDomainSocketAddress.of(socket))) {
        jvm.write(ByteBuffer.wrap(REQUEST.getBytes(ISO_8859_1)));
        byte[] status = Channels.newInputStream(jvm).readNBytes(SUCCESS.length());
        return new String(status, ISO_8859_1).equals(SUCCESS);
      }
    } catch (IOException goneOrForbidden) {
      return false;
    }
  }

  private boolean isOwn(Path file) {
    return Trust.allowsLeftover(file, Trust.ownerOf(Integer.toString(pid)));
  }

  /** A JVM opens its socket when it gets SIGQUIT and finds this file. */
  private boolean startListener(Path socket) throws IOException {
    if (!catchesQuit() || !allowsAttaching()) {
      return false;
    }
    Path trigger = Files.createFile(Path.of(tmp + ".attach_pid" + ownPid));
    try {
      Signals.send(pid, Signals.QUIT);
      for (int look = 0; look < SOCKET_LOOKS && !Files.exists(socket); look++) {
        LockSupport.parkNanos(NANOS_BETWEEN_LOOKS);
      }
      return Files.exists(socket);
    } finally {
      Files.deleteIfExists(trigger);
    }
  }

  private boolean catchesQuit() {
    return (Proc.mask(Proc.status(pid), "SigCgt") & Signals.bit(Signals.QUIT)) != 0;
  }

  /** One that does not would print its threads. Its counters tell, or else its options must. */
  private boolean allowsAttaching() {
    for (String folder : Proc.names(tmp)) {
      String counters = tmp + folder + "/" + ownPid;
      if (folder.startsWith("hsperfdata_")
          && isOwn(Text.path(tmp + folder))
          && Files.isRegularFile(Text.path(counters))) {
        String all = new String(Proc.bytes(counters, LARGEST_COUNTERS), ISO_8859_1);
        int at = all.indexOf(CAPABILITIES);
        return at >= 0 && all.substring(at + CAPABILITIES.length()).trim().startsWith("1");
      }
    }
    String words = Proc.text("/proc/" + pid + "/cmdline");
    String options = words + Proc.text("/proc/" + pid + "/environ");
    boolean isPlainLauncher = Text.baseName(words.split("\0", 2)[0]).equals("java");
    return isPlainLauncher && DOUBTFUL_OPTIONS.stream().noneMatch(options::contains);
  }
}
