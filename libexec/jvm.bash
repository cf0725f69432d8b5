# How unspool's JVM is started, in a checkout and in a package alike. Either unspool_use_ function
# adds to unspool_flags, and sets unspool_java, unspool_caches and the prefix of a main class.
# shellcheck disable=SC2034 # the launcher uses them

# docs/performance.md gives the reasons.
unspool_flags=(-XX:+UseSerialGC -XX:MaxRAMPercentage=75
  -XX:TieredStopAtLevel=1 -XX:Tier3BackEdgeThreshold=5000
  -XX:+UnlockDiagnosticVMOptions -XX:-AOTReplayTraining -XX:ArchiveRelocationMode=0 -XX:-UsePerfData
  -Djdk.reflect.useNativeAccessorOnly=true -Xlog:disable -XX:-PrintWarnings)

# The garbage of a long recording, or of many inputs, must not pile up before it is collected.
unspool_lasting_heap=(-Xms32m -Xmn16m -XX:MaxTenuringThreshold=1)

# A reader is done within seconds, and what outlives one collection are its tables.
unspool_brief_heap=(-XX:MaxNewSize=48m -XX:SurvivorRatio=100 -XX:MaxTenuringThreshold=0 -XX:+UseTransparentHugePages
  -XX:InitialRAMPercentage=4 -XX:MinRAMPercentage=75)

# The cache must suit other machines. So it holds no machine code, which the JVM would run on any
# processor unchecked, and the size of a pointer does not follow the size of the memory.
unspool_flags+=(-XX:-AOTAdapterCaching -XX:-AOTStubCaching -XX:+UseCompressedOops)

# The jars in the folder $2, on the JDK $1, with the caches in its folder $3.
unspool_use_build() {
  read -r unspool_class_path <"$2/class-path"
  unspool_java=$1/bin/java
  unspool_flags+=(-cp "${unspool_class_path//@/"$2"}" --enable-native-access=ALL-UNNAMED
    "-DZstdNativePath=$2/libzstd-jni.so")
  unspool_caches=$2/$3
  unspool_classes=dev.unspool.cli
}

# The package in the folder $1, whose runtime holds our modules.
unspool_use_package() {
  unspool_java=$1/lib/runtime/bin/java
  unspool_flags+=("--enable-native-access=dev.unspool,com.github.luben.zstd_jni,org.jline.terminal.ffm"
    "-DZstdNativePath=$1/lib/libzstd-jni.so")
  unspool_caches=$1/lib/caches
  unspool_classes=--module=dev.unspool.cli/dev.unspool.cli
}

# Makes the folder `caches` in the scratch folder $1. The folder $2 has our jars. The JVM loads all
# of a cache at its start, so recording and reading each have their own.
unspool_train() (
  cd "$1" && mkdir caches || exit
  for unspool_job in recording reading; do
    env -i PATH=/usr/bin:/bin LC_ALL=C.UTF-8 "$unspool_java" "${unspool_flags[@]}" \
      "-XX:AOTCacheOutput=caches/$unspool_job" "$unspool_classes.Training" "$unspool_job" "$2"/unspool-*.jar || exit
  done
)
