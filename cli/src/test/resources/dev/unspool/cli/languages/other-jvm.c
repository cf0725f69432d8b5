// A libjvm.so whose tables are nonsense, and whose generated code calls a helper.
#include <string.h>
#include <sys/mman.h>

long gHotSpotVMStructs = (long)&gHotSpotVMStructs, gHotSpotVMStructEntryArrayStride;
long gHotSpotVMStructEntryTypeNameOffset, gHotSpotVMStructEntryFieldNameOffset;
long gHotSpotVMStructEntryIsStaticOffset, gHotSpotVMStructEntryAddressOffset;
long gHotSpotVMStructEntryOffsetOffset;

void helper(void) {
  for (volatile long i = 0; i < 100000000; i++) {
  }
}

int main(void) {
  static const char call[] = "\x50\xff\xd7\x58\xc3"; // push rax; call rdi; pop rax; ret
  void *code = mmap(0, 4096, PROT_WRITE | PROT_EXEC, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ((void (*)(void (*)(void)))memcpy(code, call, sizeof call))(helper);
  return 0;
}
