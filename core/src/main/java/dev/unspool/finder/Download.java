package dev.unspool.finder;

import dev.unspool.base.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.HttpURLConnection;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** One request to a debuginfod server, within the limits that its environment variables set. */
final class Download {
  enum Outcome {
    FETCHED,
    ABSENT,
    /** The user has been told why, and may try again at once. */
    GIVEN_UP
  }

  private static final int CONNECT_SECONDS = 10;

  /** A server may have to unpack a whole package before its first byte. */
  private static final int SILENCE_SECONDS = 90;

  private static final int MAX_SECONDS = 3600;
  private static final long MAX_BYTES = 16L << 30;
  private static final int MAX_REDIRECTS = 10;
  private static final String LOCAL = "file://";

  private final Map<String, String> environment;
  private final Debuginfod.Listener listener;

  Download(Map<String, String> environment, Debuginfod.Listener listener) {
    this.environment = environment;
    this.listener = listener;
  }

  Outcome run(String url, String name, Path into) throws IOException {
    return url.startsWith(LOCAL) ? runLocal(url, name, into) : run(url, name, into, MAX_REDIRECTS);
  }

  private Outcome runLocal(String url, String name, Path into) throws IOException {
    Path file = Text.path(url.substring(LOCAL.length()));
    if (!Files.isRegularFile(file)) {
      return Outcome.ABSENT;
    }
    try (InputStream in = Files.newInputStream(file);
        OutputStream out = Files.newOutputStream(into)) {
      return copy(in, out, name, Files.size(file));
    } finally {
      listener.finished();
    }
  }

  private Outcome run(String url, String name, Path into, int redirects) throws IOException {
    HttpURLConnection connection = open(url, redirects == MAX_REDIRECTS);
    try {
      listener.progress(name, 0, -1);
      int status = connection.getResponseCode();
      String target = connection.getHeaderField("Location");
      if (status / 100 == 3 && target != null && redirects > 0) {
        return run(URI.create(url).resolve(target).toString(), name, into, redirects - 1);
      }
      if (status == HttpURLConnection.HTTP_NOT_FOUND) {
        return Outcome.ABSENT;
      }
      if (status != HttpURLConnection.HTTP_OK) {
        throw new IOException("HTTP status " + status);
      }
      try (InputStream in = connection.getInputStream();
          OutputStream out = Files.newOutputStream(into)) {
        return copy(in, out, name, connection.getContentLengthLong());
      }
    } catch (IllegalArgumentException problem) {
      throw new IOException(problem.getMessage(), problem);
    } catch (UnknownHostException problem) {
      throw new IOException("unknown host " + problem.getMessage(), problem);
    } finally {
      connection.disconnect();
      listener.finished();
    }
  }

  private Outcome copy(InputStream in, OutputStream out, String name, long total)
      throws IOException {
    long maxBytes = setting("DEBUGINFOD_MAXSIZE", MAX_BYTES);
    long maxSeconds = setting("DEBUGINFOD_MAXTIME", MAX_SECONDS);
    long started = System.nanoTime();
    byte[] buffer = new byte[1 << 16];
    long done = 0;
    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
      done += count;
      if (Math.max(done, total) > maxBytes) {
        listener.warning(
            name + " is not fetched: it is over " + maxBytes + " bytes (DEBUGINFOD_MAXSIZE)");
        return Outcome.GIVEN_UP;
      }
      if (TimeUnit.NANOSECONDS.toSeconds(System.nanoTime() - started) >= maxSeconds) {
        throw new IOException(name + " takes over " + maxSeconds + " s (DEBUGINFOD_MAXTIME)");
      }
      out.write(buffer, 0, count);
      listener.progress(name, done, total);
    }
    if (done < total) {
      throw new IOException(name + " broke off after " + done + " of " + total + " bytes");
    }
    return Outcome.FETCHED;
  }

  /** The user's headers may be secrets, so they do not follow a redirect. */
  private HttpURLConnection open(String url, boolean withHeaders) throws IOException {
    try {
      URI uri = URI.create(url);
      if (uri.getHost() == null || !(url.startsWith("http://") || url.startsWith("https://"))) {
        throw new IOException("it is no http or https address");
      }
      HttpURLConnection connection = (HttpURLConnection) uri.toURL().openConnection(proxy(uri));
      int silence = (int) Math.min(setting("DEBUGINFOD_TIMEOUT", SILENCE_SECONDS), MAX_SECONDS);
      connection.setConnectTimeout(1000 * Math.min(silence, CONNECT_SECONDS));
      connection.setReadTimeout(1000 * silence);
      connection.setRequestProperty("User-Agent", "unspool");
      connection.setInstanceFollowRedirects(false); // it would not go from http to https
      for (String header : withHeaders ? headers() : List.<String>of()) {
        int colon = header.indexOf(':');
        if (colon > 0) {
          connection.addRequestProperty(
              header.substring(0, colon).strip(), header.substring(colon + 1).strip());
        }
      }
      return connection;
    } catch (IllegalArgumentException problem) {
      throw new IOException(problem.getMessage(), problem);
    }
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
  private Proxy proxy(URI target) {
    for (String exempt : variable("no_proxy").split(",", -1)) {
      String suffix = exempt.strip().startsWith(".") ? exempt.strip() : "." + exempt.strip();
      if (suffix.equals(".*") || ("." + target.getHost()).endsWith(suffix)) {
        return Proxy.NO_PROXY;
      }
    }
    String named = variable(target.getScheme() + "_proxy");
    if (named.isEmpty()) {
      return Proxy.NO_PROXY;
    }
    URI proxy = URI.create(named.contains("://") ? named : "http://" + named);
    int port = proxy.getPort() < 0 ? 1080 : proxy.getPort();
    return new Proxy(Proxy.Type.HTTP, new InetSocketAddress(proxy.getHost(), port));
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
