package dev.unspool.finder;

import static dev.unspool.testing.Tools.requireRoot;
import static dev.unspool.testing.Tools.sh;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.unspool.base.TreePath;
import dev.unspool.elf.Binaries;
import dev.unspool.elf.Binary;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.Image;
import dev.unspool.testing.DebuginfodServer;
import dev.unspool.testing.Tools;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Finding a program that is no longer at its path, by its build id. */
class FindingTest implements Debuginfod.Listener {
  private static final String BUILD = "00112233445566778899aabbccddeeff00112233";
  private static final String OTHER = "ff112233445566778899aabbccddeeff00112233";

  @TempDir Path dir;
  private final Map<String, String> environment = new HashMap<>();
  private final List<String> warnings = new ArrayList<>();
  private final List<String> requests = new CopyOnWriteArrayList<>();
  private long fetched;
  private ServerSocket mock;

  @BeforeEach
  void buildAndStrip() {
    Tools.require("gcc", "objcopy");
    Tools.write(dir, "p.c", "int main(void) { return 0; }");
    sh(dir, "mkdir -p store/deep && gcc -g p.c -o p -Wl,--build-id=0x" + BUILD);
    sh(dir, "objcopy --only-keep-debug p store/a && objcopy -S p store/deep/b");
    environment.put("HOME", dir.toString());
  }

  @AfterEach
  void stopMock() throws IOException {
    if (mock != null) {
      mock.close();
    }
  }

  @Test
  void searchesTheUsersFoldersWhateverTheFilesAreCalled() {
    sh(dir, "mkfifo store/pipe && ln -s . store/loop");
    BinaryFinder finder = BinaryFinder.local().with(List.of(TreePath.local(dir + "/store")), null);
    Image image = find(finder, BUILD);
    assertThat(image.file().path()).isEqualTo(dir.resolve("store/deep/b"));
    assertThat(image.debugFile().path()).isEqualTo(dir.resolve("store/a"));
    assertThat(find(finder, OTHER)).isNull();
  }

  @Test
  void fetchesFromDebuginfodAndThenFromTheCache() throws Exception {
    try (DebuginfodServer server = new DebuginfodServer(dir, "store", BUILD)) {
      environment.put("DEBUGINFOD_URLS", server.url());
      assertWhole(fetch(BUILD));
      assertThat(fetched).isEqualTo(Files.size(dir.resolve("store/a")));
      assertThat(fetch(OTHER)).isNull();
    }
    assertWhole(fetch(BUILD));
    assertThat(fetch(OTHER)).isNull();
    assertThat(warnings).as("the stopped server was asked for neither").isEmpty();
  }

  @Test
  void refusesAFileOfAnotherBuildAndAsksAgainOnlyLater() throws IOException {
    serve(200);
    assertThat(fetch(OTHER)).isNull();
    assertThat(warnings).singleElement().asString().contains("not of build " + OTHER);
    assertThat(fetch(OTHER)).isNull();
    assertThat(requests).containsExactly("/buildid/" + OTHER + "/executable");
    sh(dir, "touch -d '1 hour ago' .cache/unspool/debuginfod/*/*");
    assertThat(fetch(OTHER)).isNull();
    assertThat(requests).hasSize(2);
  }

  @Test
  void refusesAFileOverTheLimitUntilThatIsRaised() throws IOException {
    serve(200);
    environment.put("DEBUGINFOD_MAXSIZE", "100");
    assertThat(fetch(BUILD)).isNull();
    assertThat(warnings).singleElement().asString().contains("DEBUGINFOD_MAXSIZE");
    environment.remove("DEBUGINFOD_MAXSIZE");
    assertThat(fetch(BUILD)).isNotNull();
  }

  @Test
  void aServerWhoseFilesMustBeSignedIsNotAsked() throws IOException {
    serve(200);
    String server = environment.get("DEBUGINFOD_URLS");
    environment.put("DEBUGINFOD_URLS", "ima:enforcing " + server);
    assertThat(fetch(BUILD)).isNull();
    assertThat(requests).isEmpty();
    assertThat(warnings).singleElement().asString().contains("ima:enforcing");
    environment.put("DEBUGINFOD_URLS", "ima:enforcing ima:ignore " + server);
    assertThat(fetch(BUILD)).isNotNull();
  }

  @Test
  void aFailingServerIsAskedOncePerRunAndLeavesNoMiss() throws IOException {
    serve(503);
    BinaryFinder finder = finder();
    assertThat(find(finder, BUILD)).isNull();
    assertThat(find(finder, OTHER)).isNull();
    assertThat(warnings).singleElement().asString().contains("HTTP status 503");
    assertThat(fetch(BUILD)).isNull();
    assertThat(requests).hasSize(2);
  }

  @Test
  void aSilentServerGivesWayToTheNext() throws IOException {
    serve(200);
    try (ServerSocket silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      String first = "http://127.0.0.1:" + silent.getLocalPort();
      environment.merge("DEBUGINFOD_URLS", first, (second, _) -> first + " " + second);
      environment.put("DEBUGINFOD_TIMEOUT", "1");
      assertThat(fetch(BUILD)).isNotNull();
      assertThat(warnings).singleElement().asString().contains(first, "timed out");
    }
  }

  @Test
  void goesThroughAProxyUnlessTheServerIsExempt() throws IOException {
    serve(404);
    String url = environment.get("DEBUGINFOD_URLS");
    environment.put("http_proxy", url);
    assertThat(fetch(BUILD)).isNull();
    environment.put("no_proxy", "localhost, 127.0.0.1");
    assertThat(fetch(OTHER)).isNull();
    assertThat(requests)
        .containsExactly(
            url + "buildid/" + BUILD + "/executable", "/buildid/" + OTHER + "/executable");
  }

  @Test
  void aLimitOfZeroIsNone() throws IOException {
    serve(200);
    List.of("MAXSIZE", "MAXTIME", "TIMEOUT").forEach(n -> environment.put("DEBUGINFOD_" + n, "0"));
    assertThat(fetch(BUILD)).isNotNull();
  }

  @Test
  void theUsersHeadersAreSentButDoNotFollowARedirect() throws IOException {
    serve(200);
    environment.merge("DEBUGINFOD_URLS", "moved", String::concat);
    environment.put("DEBUGINFOD_HEADERS_FILE", Tools.write(dir, "h", "X-Key: 1\n \n").toString());
    assertThat(fetch(BUILD)).isNotNull();
    String item = "/buildid/" + BUILD + "/executable";
    assertThat(requests).containsExactly("/moved" + item, "X-Key: 1", "/here");
  }

  @ParameterizedTest
  @ValueSource(strings = {"me:s%40cret/+", "me:s@cret/+"})
  void theCredentialsOfAUrlAreSentAndNeverShown(String user) throws IOException {
    serve(200);
    String url = environment.get("DEBUGINFOD_URLS");
    environment.put("DEBUGINFOD_URLS", url.replace("//", "//" + user + "@") + "moved");

    assertThat(fetch(OTHER)).isNull();

    String sent =
        "Authorization: Basic " + Base64.getEncoder().encodeToString("me:s@cret/+".getBytes(UTF_8));
    assertThat(requests)
        .containsExactly("/moved/buildid/" + OTHER + "/executable", sent, "/here", sent);
    assertThat(warnings).singleElement().asString().startsWith(url).doesNotContain("cret");
    assertThat(dir.resolve(".cache/unspool/debuginfod/" + OTHER + "/executable.missing"))
        .hasContent(url + "moved/");
  }

  @Test
  void credentialsDoNotFollowARedirectToAnotherServer() throws IOException {
    serve(200);
    String url = environment.get("DEBUGINFOD_URLS");
    environment.put("DEBUGINFOD_URLS", url.replace("//", "//me:secret@") + "away");

    assertThat(fetch(BUILD)).isNotNull();
    assertThat(requests).hasSize(3).endsWith("/here");
  }

  @Test
  void aFolderCanStandForAServer() {
    sh(dir, "mkdir -p buildid/$1 && cp p buildid/$1/executable", BUILD);
    environment.put("DEBUGINFOD_URLS", "file://" + dir);
    assertThat(fetch(BUILD)).isNotNull();
    assertThat(fetch(OTHER)).isNull();
    assertThat(warnings).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        ".cache/unspool/debuginfod",
        ".cache/debuginfod_client",
        ".debuginfod_client_cache",
        "named"
      })
  void rootReadsNoCacheThatAnotherUserCanChange(String cache) {
    requireRoot(dir);
    sh(dir, "mkdir -p $1/$2 && cp p $1/$2/executable", cache, BUILD);
    environment.put("DEBUGINFOD_URLS", "file://" + dir);
    environment.put("DEBUGINFOD_CACHE_PATH", dir + "/named");
    assertThat(fetch(BUILD)).isNotNull();
    sh(dir, "chown 1234 $1", cache);
    assertThat(fetch(BUILD)).isNull();
  }

  @Test
  void rootDownloadsNothingIntoAnotherUsersHome() throws IOException {
    requireRoot(dir);
    serve(200);
    sh(dir, "mkdir home && chown 1234 home");
    environment.put("HOME", dir + "/home");
    assertThat(fetch(BUILD)).isNull();
    assertThat(warnings).singleElement().asString().contains("is not root's alone");
    assertThat(requests).isEmpty();
    assertThat(dir.resolve("home")).isEmptyDirectory();
  }

  /** Answers every request with the program, unless it is for what has moved. */
  private void serve(int status) throws IOException {
    byte[] redirect = "HTTP/1.0 302 \r\nLocation: /here\r\n\r\n".getBytes(UTF_8);
    byte[] program = Files.readAllBytes(dir.resolve("p"));
    byte[] head = ("HTTP/1.0 " + status + " \r\n\r\n").getBytes(UTF_8);
    mock = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
    String elsewhere = "http://localhost:" + mock.getLocalPort() + "/here";
    byte[] away = ("HTTP/1.0 302 \r\nLocation: " + elsewhere + "\r\n\r\n").getBytes(UTF_8);
    environment.put("DEBUGINFOD_URLS", "http://127.0.0.1:" + mock.getLocalPort() + "/");
    Thread.startVirtualThread(
        () -> {
          while (!mock.isClosed()) {
            try (Socket client = mock.accept()) {
              BufferedReader in =
                  new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
              String path = in.readLine().split(" ", -1)[1];
              requests.add(path);
              in.lines()
                  .takeWhile(line -> !line.isEmpty())
                  .filter(line -> line.startsWith("X-") || line.startsWith("Authorization"))
                  .forEach(requests::add);
              client
                  .getOutputStream()
                  .write(
                      path.startsWith("/moved")
                          ? redirect
                          : path.startsWith("/away") ? away : head);
              client.getOutputStream().write(program);
            } catch (IOException | UncheckedIOException closed) {
              // The client has heard enough, or the test is over.
            }
          }
        });
  }

  private static void assertWhole(Image image) {
    assertThat(image.file().section(".text")).isNotNull();
    assertThat(image.debugFile().section(".debug_info")).isNotNull();
  }

  private BinaryFinder finder() {
    return BinaryFinder.local().with(List.of(), Debuginfod.of(environment, this));
  }

  /** As a run of its own. */
  private Image fetch(String build) {
    return find(finder(), build);
  }

  private Image find(BinaryFinder finder, String build) {
    return new Binaries(finder)
        .intern(Binary.Kind.FILE, dir + "/gone", new BuildId(build), 0, 0)
        .image();
  }

  @Override
  public void progress(String name, long bytes, long total) {
    fetched = bytes;
  }

  @Override
  public void finished() {}

  @Override
  public void warning(String message) {
    warnings.add(message);
  }
}
