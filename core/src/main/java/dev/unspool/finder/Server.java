package dev.unspool.finder;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.unspool.base.Text;
import java.net.URLDecoder;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * A debuginfod server of the user's list.
 *
 * @param url ends in a slash and holds no credentials, so it may be printed and stored
 * @param authorization the HTTP header that the credentials of its URL give
 */
record Server(String url, @Nullable String authorization, boolean needsSignatures) {
  static Server of(String given, boolean needsSignatures) {
    String url = given.contains("://") ? given : "http://" + given;
    url = url.endsWith("/") ? url : url + "/";
    int host = url.indexOf("://") + "://".length();
    // Up to the last one, since a password that was not escaped may hold an @ or a slash.
    int at = url.startsWith("file:") ? -1 : url.lastIndexOf('@');
    if (at < host || url.substring(host, at).matches("[^/:]*(:\\d+)?/.*")) { // or it is in the path
      return new Server(url, null, needsSignatures);
    }
    String user = url.substring(host, at);
    byte[] pair = unescaped(user.contains(":") ? user : user + ":");
    return new Server(
        url.substring(0, host) + url.substring(at + 1),
        "Basic " + Base64.getEncoder().encodeToString(pair),
        needsSignatures);
  }

  private static byte[] unescaped(String text) {
    String bytes = new String(Text.encode(text), ISO_8859_1);
    String escaped = bytes.replace("+", "%2B").replaceAll("%(?!\\p{XDigit}{2})", "%25");
    return URLDecoder.decode(escaped, ISO_8859_1).getBytes(ISO_8859_1);
  }

  @Override
  public String toString() {
    return url;
  }
}
