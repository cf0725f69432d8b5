package dev.unspool.finder;

import dev.unspool.base.DiskCache;
import dev.unspool.base.Text;
import dev.unspool.base.TreePath;
import dev.unspool.base.Trust;
import dev.unspool.elf.BuildId;
import dev.unspool.elf.ElfFile;
import dev.unspool.finder.Download.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Files by build id from the servers in {@code DEBUGINFOD_URLS}, through a cache on disk. */
public final class Debuginfod {
  /** Hears of downloads, from any thread. */
  public interface Listener {
    /** {@code total} is -1 if unknown. */
    default void progress(String name, long bytes, long total) {}

    /** The download that {@link #progress} spoke of is over, for better or worse. */
    default void finished() {}

    void warning(String message);
  }

  static final String EXECUTABLE = "executable";
  static final String DEBUG_INFO = "debuginfo";

  private static final long MISS_LIFETIME_SECONDS = 600;

  private final List<Server> servers = new ArrayList<>();
  private final Map<String, String> environment;
  private final Listener listener;
  private final Set<Server> failedServers = ConcurrentHashMap.newKeySet();

  /** Null unless the environment names a server. */
  public static @Nullable Debuginfod of(Map<String, String> environment, Listener listener) {
    String urls = environment.getOrDefault("DEBUGINFOD_URLS", "").strip();
    return urls.isEmpty() ? null : new Debuginfod(urls, environment, listener);
  }

  private Debuginfod(String urls, Map<String, String> environment, Listener listener) {
    this.environment = environment;
    this.listener = listener;
    boolean needsSignatures = false;
    for (String url : urls.split(" ", -1)) {
      if (url.startsWith("ima:")) { // elfutils' policy for the servers that follow
        needsSignatures = url.equals("ima:enforcing");
      } else if (!url.isEmpty()) {
        servers.add(Server.of(url, needsSignatures));
      }
    }
  }

  /** {@code kind} is {@link #EXECUTABLE} or {@link #DEBUG_INFO}; {@code name} is for messages. */
  @Nullable ElfFile fetch(BuildId id, String kind, String name) {
    String item = id.hex() + "/" + kind;
    for (String cache : caches()) {
      ElfFile cached =
          Trust.allowsCache(cache) ? ElfFile.at(TreePath.local(cache + "/" + item)) : null;
      if (cached != null && cached.isBuild(id)) {
        return cached;
      }
    }
    try {
      return download(id, item, Text.baseName(name));
    } catch (IOException problem) {
      if (failedServers.addAll(servers)) {
        listener.warning(
            "debuginfod is not used, as its cache cannot be written: "
                + problem.getMessage()
                + ". Set XDG_CACHE_HOME to a writable folder.");
      }
      return null;
    }
  }

  private @Nullable ElfFile download(BuildId id, String item, String name) throws IOException {
    String home = cacheHome();
    if (home == null) {
      throw new IOException("HOME is not set");
    } else if (!Trust.allowsCache(home + "/unspool/debuginfod")) {
      throw new IOException(home + " is not root's alone");
    }
    Path target = Text.path(home + "/unspool/debuginfod/" + item);
    Path folder = Text.path(home + "/unspool/debuginfod/" + id.hex());
    Path misses = target.resolveSibling(target.getFileName() + ".missing");
    List<String> lacking = recentMisses(misses);
    for (Server server : servers) {
      if (failedServers.contains(server) || lacking.contains(server.url())) {
        continue;
      }
      Files.createDirectories(folder);
      // Another run may want the same file, so it gets its name only when it is whole and checked.
      Path partial = Files.createTempFile(folder, "partial", "");
      try {
        Outcome outcome = ask(server, item, name, partial);
        if (outcome == Outcome.FETCHED && isMeant(partial, id, server, name)) {
          Files.move(partial, target, StandardCopyOption.ATOMIC_MOVE);
          return ElfFile.at(TreePath.local(Text.name(target)));
        }
        if (outcome != Outcome.GIVEN_UP) {
          lacking.add(server.url());
          Files.write(misses, lacking);
        }
      } finally {
        Files.deleteIfExists(partial);
      }
    }
    return null;
  }

  /** A server that fails is left alone for the rest of the run, so that it costs one time-out. */
  private Outcome ask(Server server, String item, String name, Path into) {
    try {
      if (server.needsSignatures()) {
        throw new IOException("ima:enforcing is set, and unspool cannot check signatures");
      }
      return new Download(environment, listener, name, into).run(server, "buildid/" + item);
    } catch (IOException problem) {
      if (failedServers.add(server)) {
        listener.warning(
            "debuginfod server " + server + " is passed over: " + problem.getMessage());
      }
      return Outcome.GIVEN_UP;
    }
  }

  private boolean isMeant(Path download, BuildId id, Server server, String name) {
    ElfFile file = ElfFile.at(TreePath.local(Text.name(download)));
    if (file == null || !file.isBuild(id)) {
      listener.warning(server + " sent a file for " + name + " that is not of build " + id);
      return false;
    }
    return true;
  }

  private static List<String> recentMisses(Path file) {
    try {
      Instant expiry =
          Files.getLastModifiedTime(file).toInstant().plusSeconds(MISS_LIFETIME_SECONDS);
      return new ArrayList<>(expiry.isAfter(Instant.now()) ? Files.readAllLines(file) : List.of());
    } catch (IOException none) {
      return new ArrayList<>();
    }
  }

  /** Ours, then those of elfutils' client, which gdb fills and which are only read. */
  private List<String> caches() {
    List<String> caches = new ArrayList<>();
    String home = cacheHome();
    if (home != null) {
      caches.add(home + "/unspool/debuginfod");
      caches.add(home + "/debuginfod_client");
    }
    if (environment.containsKey("HOME")) {
      caches.add(environment.get("HOME") + "/.debuginfod_client_cache"); // it keeps to an old one
    }
    String named = environment.get("DEBUGINFOD_CACHE_PATH");
    if (named != null) {
      caches.add(named);
    }
    return caches;
  }

  private @Nullable String cacheHome() {
    return DiskCache.home(environment::get);
  }
}
