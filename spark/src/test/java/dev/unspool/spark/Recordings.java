package dev.unspool.spark;

import static dev.unspool.testing.Tools.sh;

import dev.unspool.testing.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * A small fleet's recordings, with stack dumps, of programs that are no longer at their paths.
 *
 * <p>{@code fleet} has 21 of them in several forms, and one corrupt file. {@code store} has each of
 * their programs in another layout. {@code served.data} is of the program in {@code served}.
 */
final class Recordings {
  static final String CORRUPT = "fleet/a/corrupt.data";

  private static final String MAKE =
      """
      set -e
      record() { perf record -qN --no-bpf-event -e cpu-clock:u -F 2000 --call-graph dwarf,2048 "$@"; }
      id_of() { readelf -n "$1" | awk '/Build ID/ { print $3 }'; }
      mkdir -p fleet/a fleet/b/deeper served
      echo 'static inline __attribute__((always_inline)) void inner(long n) { for (volatile long i = 0; i < n; i++); }
            int main(void) { inner(60000000); }' >inlined.c
      gcc -g -static -O1 inlined.c -o inlined
      for name in gdb perf client packed served; do
        gcc -g -static -Wl,--build-id=0x"$(echo $name | sha1sum | cut -c-40)" "$1" -o $name.exe
        record -o $name.data ./$name.exe 8000000
      done
      record -o inlined.data ./inlined
      record --threads -o fleet/b/threads ./gdb.exe 8000000

      id=$(id_of gdb.exe) && at=store/.build-id/${id:0:2}/${id:2} && mkdir -p ${at%/*}
      objcopy --only-keep-debug gdb.exe $at.debug && strip gdb.exe -o $at
      id=$(id_of perf.exe) && install -D perf.exe store/.build-id/${id:0:2}/${id:2}/elf
      id=$(id_of client.exe) && mkdir store/$id
      objcopy --only-keep-debug client.exe store/$id/debuginfo && strip client.exe -o store/$id/executable
      id=$(id_of inlined) && install -D inlined store/.build-id/${id:0:2}/${id:2}.debug
      id_of served.exe && mv served.exe served
      mv inlined inlined.kept
      rm {gdb,perf,client}.exe

      for copy in 1 2 3 4 5 6; do
        cp gdb.data fleet/a/$copy.data
        cp perf.data "fleet/b/at 10:0$copy.data"
        cp client.data fleet/b/deeper/$copy.data
      done
      gzip <inlined.data >fleet/b/inlined.data.gz
      head -c 60 gdb.data >fleet/a/corrupt.data
      echo >fleet/a/.hidden
      """;

  final Path dir;
  final String servedBuild;

  Recordings(Path dir) throws IOException {
    Tools.require("gcc", "perf", "readelf", "objcopy", "strip");
    this.dir = Files.createDirectories(dir);
    Path program = Tools.PROJECT.resolve("examples/nested.c");
    servedBuild = sh(dir, MAKE, program).strip();
    unspool("archive -i packed.data -o fleet/b/packed.zip && rm packed.exe");
  }

  /** What {@code unspool merge} writes with these arguments. */
  byte[] mergedLocally(String arguments) throws IOException {
    unspool("merge -o local.pb.gz " + arguments);
    return Files.readAllBytes(dir.resolve("local.pb.gz"));
  }

  String unspool(String arguments) {
    String java = "\"$1\" --enable-native-access=ALL-UNNAMED -cp \"$2\" " + Cluster.QUICK_START;
    return sh(dir, java + " dev.unspool.cli.Main " + arguments, Cluster.JAVA, classPath());
  }

  private static String classPath() {
    return System.getProperty("java.class.path");
  }
}
