# How unspool's JVM is started, in a checkout and in a package alike. Either unspool_use_ function
# adds to unspool_flags, and sets unspool_java, unspool_cache and the prefix of a main class.
# shellcheck disable=SC2034 # the launcher uses them

# docs/performance.md gives the reasons.
unspool_flags=(-XX:+UseSerialGC -Xmn16m -XX:MaxTenuringThreshold=1 -XX:MaxRAMPercentage=75
  -XX:TieredStopAtLevel=1 -XX:Tier3BackEdgeThreshold=5000
  -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining -XX:ArchiveRelocationMode=0 -XX:-UsePerfData
  -Xlog:disable -XX:-PrintWarnings)

# The cache must suit other machines. So it holds no machine code, which the JVM would run on any
# processor unchecked, and the size of a pointer does not follow the size of the memory.
unspool_flags+=(-XX:-AOTAdapterCaching -XX:-AOTStubCaching -XX:+UseCompressedOops)

# The jars in the folder $2, on the JDK $1, with the cache named $3.
unspool_use_build() {
  read -r unspool_class_path <"$2/class-path"
  unspool_java=$1/bin/java
  unspool_flags+=(-cp "${unspool_class_path//@/"$2"}" --enable-native-access=ALL-UNNAMED
    "-DZstdNativePath=$2/libzstd-jni.so")
  unspool_cache=$2/$3
  unspool_classes=dev.unspool.cli
}

# The package in the folder $1, whose runtime holds our modules.
unspool_use_package() {
  unspool_java=$1/lib/runtime/bin/java
  unspool_flags+=("--enable-native-access=dev.unspool,com.github.luben.zstd_jni"
    "-DZstdNativePath=$1/lib/libzstd-jni.so")
  unspool_cache=$1/lib/unspool.aot
  unspool_classes=--module=dev.unspool.cli/dev.unspool.cli
}

# Writes the file `cache` in the scratch folder $1. The folder $2 has our jars.
unspool_train() {
  (cd "$1" && env -i PATH=/usr/bin:/bin LC_ALL=C.UTF-8 "$unspool_java" "${unspool_flags[@]}" \
    -XX:AOTCacheOutput=cache "$unspool_classes.Training" "$2"/unspool-*.jar)
}
