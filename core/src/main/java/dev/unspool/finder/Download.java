package dev.unspool.finder;

import dev.unspool.base.Text;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.net.ProxySelector;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodySubscriber;
import java.net.http.HttpResponse.BodySubscribers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/** One request to a debuginfod server, within the limits that its environment variables set. */
final class Download {
  enum Outcome {
    FETCHED,
    ABSENT,
    /** The user has been told why, and may try again at once. */
    GIVEN_UP
  }

  private static final int OK = 200;
  private static final int NOT_FOUND = 404;
  private static final int CONNECT_SECONDS = 10;

  /** A server may have to unpack a whole package before its first byte. */
  private static final int SILENCE_SECONDS = 90;

  private static final int MAX_SECONDS = 3600;
  private static final long MAX_BYTES = 16L << 30;
  private static final int MAX_REDIRECTS = 10;
  private static final int POLL_MILLIS = 100;
  private static final String LOCAL = "file://";

  private final Map<String, String> environment;
  private final Debuginfod.Listener listener;
  private final String name;
  private final Path into;
  private final long started = System.nanoTime();
  private volatile long total = -1;

  /** {@code name} is for messages. */
  Download(Map<String, String> environment, Debuginfod.Listener listener, String name, Path into) {
    this.environment = environment;
    this.listener = listener;
    this.name = name;
    this.into = into;
  }

  Outcome run(Server server, String item) throws IOException {
    String url = server.url() + item;
    try {
      return url.startsWith(LOCAL)
          ? copy(Text.path(url.substring(LOCAL.length())))
          : fetch(URI.create(url), server.authorization());
    } catch (IllegalArgumentException problem) { // whose message may quote a secret
      throw new IOException("its address, the proxy's or a header is not valid for HTTP", problem);
    } finally {
      listener.finished();
    }
  }

  private Outcome copy(Path file) throws IOException {
    if (!Files.isRegularFile(file)) {
      return Outcome.ABSENT;
    } else if (isTooLarge(Files.size(file))) {
      return Outcome.GIVEN_UP;
    }
    try (OutputStream out = Files.newOutputStream(into)) {
      Files.copy(file, out);
    }
    return Outcome.FETCHED;
  }

  /** Redirects are followed here, since the client would pass the user's headers on. */
  private Outcome fetch(URI first, @Nullable String authorization) throws IOException {
    URI uri = first;
    for (int redirects = 0; ; redirects++) {
      HttpRequest.Builder request = HttpRequest.newBuilder(uri).header("User-Agent", "unspool");
      if (authorization != null && uri.resolve("/").equals(first.resolve("/"))) {
        request.header("Authorization", authorization);
      }
      for (String header : redirects == 0 ? headers() : List.<String>of()) {
        String[] parts = header.split(":", 2);
        if (parts.length == 2) {
          request.header(parts[0].strip(), parts[1].strip());
        }
      }
      HttpResponse<Path> response = send(request.build());
      if (response == null) {
        return Outcome.GIVEN_UP;
      }
      int status = response.statusCode();
      String target = response.headers().firstValue("Location").orElse(null);
      if (status == OK || status == NOT_FOUND) {
        return status == OK ? Outcome.FETCHED : Outcome.ABSENT;
      } else if (status / 100 != 3 || target == null || redirects == MAX_REDIRECTS) {
        throw new IOException("HTTP status " + status);
      }
      uri = uri.resolve(target);
    }
  }

  /** Null for a file that is too large. The client has no limits on a body, so we watch it grow. */
  private @Nullable HttpResponse<Path> send(HttpRequest request) throws IOException {
    long silence = Math.min(setting("DEBUGINFOD_TIMEOUT", SILENCE_SECONDS), MAX_SECONDS);
    long maxSeconds = setting("DEBUGINFOD_MAXTIME", MAX_SECONDS);
    HttpClient client =
        HttpClient.newBuilder()
            .version(HttpClient.Version.HTTP_1_1)
            .proxy(proxy(request.uri()))
            .connectTimeout(Duration.ofSeconds(Math.min(silence, CONNECT_SECONDS)))
            .build();
    try {
      Future<HttpResponse<Path>> answer = client.sendAsync(request, this::bodyOf);
      for (long done = 0, heard = System.nanoTime(); ; ) {
        HttpResponse<Path> response = poll(answer);
        long size = Files.size(into);
        heard = size > done ? System.nanoTime() : heard;
        done = size;
        listener.progress(name, done, total);
        if (isTooLarge(Math.max(done, total))) {
          return null;
        } else if (response != null) {
          return response;
        } else if (secondsSince(heard) >= silence) {
          throw new IOException("it timed out after " + silence + " s (DEBUGINFOD_TIMEOUT)");
        } else if (secondsSince(started) >= maxSeconds) {
          throw new IOException(name + " takes over " + maxSeconds + " s (DEBUGINFOD_MAXTIME)");
        }
      }
    } finally {
      client.shutdownNow();
    }
  }

  private BodySubscriber<Path> bodyOf(HttpResponse.ResponseInfo answer) {
    if (answer.statusCode() != OK) {
      return BodySubscribers.replacing(into);
    }
    total = answer.headers().firstValueAsLong("Content-Length").orElse(-1);
    return BodySubscribers.ofFile(into, StandardOpenOption.WRITE);
  }

  private static <T> @Nullable T poll(Future<T> answer) throws IOException {
    try {
      return answer.get(POLL_MILLIS, TimeUnit.MILLISECONDS);
    } catch (TimeoutException notYet) {
      return null;
    } catch (ExecutionException | InterruptedException problem) {
      Throwable cause = Objects.requireNonNullElse(problem.getCause(), problem);
      throw new IOException(
          Objects.requireNonNullElse(cause.getMessage(), "it cannot be reached"), problem);
    }
  }

  private boolean isTooLarge(long size) {
    long most = setting("DEBUGINFOD_MAXSIZE", MAX_BYTES);
    if (size > most) {
      listener.warning(
          name + " is not fetched: it is over " + most + " bytes (DEBUGINFOD_MAXSIZE)");
    }
    return size > most;
  }

  private static long secondsSince(long nanos) {
    return TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - nanos);
  }

  private List<String> headers() throws IOException {
    String file = environment.getOrDefault("DEBUGINFOD_HEADERS_FILE", "");
    try {
      return file.isEmpty() ? List.of() : Files.readAllLines(Text.path(file));
    } catch (IOException problem) {
      throw new IOException("cannot read " + file + " (DEBUGINFOD_HEADERS_FILE)", problem);
    }
  }

  /** As curl chooses one, which elfutils' client is built on. */
  private ProxySelector proxy(URI target) {
    for (String exempt : variable("no_proxy").split(",", -1)) {
      String suffix = exempt.strip().startsWith(".") ? exempt.strip() : "." + exempt.strip();
      if (suffix.equals(".*") || ("." + target.getHost()).endsWith(suffix)) {
        return HttpClient.Builder.NO_PROXY;
      }
    }
    String named = variable(target.getScheme() + "_proxy");
    if (named.isEmpty()) {
      return HttpClient.Builder.NO_PROXY;
    }
    URI proxy = URI.create(named.contains("://") ? named : "http://" + named);
    int port = proxy.getPort() < 0 ? 1080 : proxy.getPort();
    return ProxySelector.of(new InetSocketAddress(proxy.getHost(), port));
  }

  private String variable(String name) {
    return environment.getOrDefault(
        name, environment.getOrDefault(name.toUpperCase(Locale.ROOT), ""));
  }

  /** As in elfutils, 0 lifts a limit. */
  private long setting(String name, long otherwise) {
    try {
      long value = Long.parseLong(environment.getOrDefault(name, ""));
      return value > 0 ? value : Long.MAX_VALUE;
    } catch (NumberFormatException unset) {
      return otherwise;
    }
  }
}
