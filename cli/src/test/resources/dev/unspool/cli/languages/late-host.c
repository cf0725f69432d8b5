// Has a JVM's library loaded when the recording begins, and only later starts it with its options.
#include <jni.h>
#include <time.h>
#include <unistd.h>

int main(void) {
  while (access("perf.data", F_OK) != 0) usleep(10000);
  while (clock() < CLOCKS_PER_SEC / 2) {}
  JavaVM *jvm;
  JNIEnv *java;
  JavaVMOption options[] = {{"-XX:+UnlockDiagnosticVMOptions"}, {"-XX:+DebugNonSafepoints"}};
  JavaVMInitArgs arguments = {.version = JNI_VERSION_10, .nOptions = 2, .options = options};
  if (JNI_CreateJavaVM(&jvm, (void **)&java, &arguments) != JNI_OK) return 1;
  jclass watched = (*java)->FindClass(java, "Watched");
  jmethodID run = (*java)->GetStaticMethodID(java, watched, "main", "([Ljava/lang/String;)V");
  (*java)->CallStaticVoidMethod(java, watched, run, NULL);
}
