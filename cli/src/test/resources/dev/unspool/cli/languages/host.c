// Embeds a JVM, and has its own use for every signal by which a tool might get a JVM's attention.
#include <jni.h>
#include <signal.h>
#include <stdlib.h>

static void shut_down(int number) { _Exit(number); }

int main(void) {
  JavaVM *jvm;
  JNIEnv *java;
  JavaVMInitArgs none = {.version = JNI_VERSION_10};
  if (JNI_CreateJavaVM(&jvm, (void **)&java, &none) != JNI_OK) return 1;
  signal(SIGQUIT, shut_down);
  signal(SIGPROF, shut_down);
  jclass routes = (*java)->FindClass(java, "Routes");
  jobjectArray words = (*java)->NewObjectArray(
      java, 2, (*java)->FindClass(java, "java/lang/String"), (*java)->NewStringUTF(java, "300"));
  (*java)->SetObjectArrayElement(java, words, 1, (*java)->NewStringUTF(java, "perf.data"));
  jmethodID run = (*java)->GetStaticMethodID(java, routes, "main", "([Ljava/lang/String;)V");
  (*java)->CallStaticVoidMethod(java, routes, run, words);
  return 0;
}
