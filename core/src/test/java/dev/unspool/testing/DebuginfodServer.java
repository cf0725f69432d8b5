package dev.unspool.testing;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** A real debuginfod on the loopback interface. */
public final class DebuginfodServer implements AutoCloseable {
  /** debuginfod has no option for its address, and would listen on every interface. */
  private static final String LOOPBACK_ONLY =
      """
      #include <arpa/inet.h>
      #include <sys/syscall.h>
      #include <unistd.h>
      int bind(int socket, const struct sockaddr *at, socklen_t size) {
        if (at->sa_family == AF_INET)
          inet_pton(AF_INET, "127.0.0.1", &((struct sockaddr_in *) at)->sin_addr);
        if (at->sa_family == AF_INET6)
          inet_pton(AF_INET6, "::ffff:127.0.0.1", &((struct sockaddr_in6 *) at)->sin6_addr);
        return syscall(SYS_bind, socket, at, size);
      }
      """;

  private final Process server;
  private final String url;
  private final Path log;

  /** Serves the files in {@code dir}'s folder {@code served}, and waits until it has this build. */
  public DebuginfodServer(Path dir, String served, String build)
      throws IOException, InterruptedException {
    Tools.require("debuginfod", "debuginfod-find");
    int port;
    try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = free.getLocalPort();
    }
    Tools.write(dir, "loopback.c", LOOPBACK_ONLY);
    Tools.sh(dir, "gcc -shared -fPIC loopback.c -o loopback.so");
    url = "http://127.0.0.1:" + port;
    log = dir.resolve("debuginfod.log");
    ProcessBuilder builder =
        new ProcessBuilder("debuginfod", "-d", ":memory:", "-p", "" + port, "-F", served);
    builder.environment().keySet().retainAll(List.of("PATH"));
    builder.environment().put("HOME", dir.toString());
    builder.environment().put("LD_PRELOAD", dir + "/loopback.so");
    server =
        builder
            .directory(dir.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile())
            .start();
    try {
      awaitScan(dir, build);
    } catch (IOException | InterruptedException | AssertionError problem) {
      close();
      throw problem;
    }
  }

  private void awaitScan(Path dir, String build) throws IOException, InterruptedException {
    String scanned = "debuginfod-find debuginfo $1 && debuginfod-find executable $1";
    String asking = "export DEBUGINFOD_URLS=$2 DEBUGINFOD_CACHE_PATH=$(mktemp -d -p $PWD); ";
    for (int tries = 0; Tools.run(dir, asking + scanned, build, url).status() != 0; tries++) {
      assertThat(tries).as("the wait for its scan: %s", log()).isLessThan(300);
      Thread.sleep(100);
    }
  }

  public String url() {
    return url;
  }

  /** It has a line for each request, with the user agent. */
  public String log() throws IOException {
    return Files.readString(log);
  }

  @Override
  public void close() {
    server.destroyForcibly().onExit().join();
  }
}
