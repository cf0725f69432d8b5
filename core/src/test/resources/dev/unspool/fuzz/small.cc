// Inlined calls, a method, a call through the PLT and a frame of varying size, in few bytes.
extern "C" void outside(char *);
namespace n {
struct S {
  volatile int v;
  __attribute__((always_inline)) void in(int k) { for (int i = 0; i < k; i++) v = v + i; }
};
template <int K> __attribute__((always_inline)) inline void mid(S &s, int k) { s.in(k * K); s.in(K); }
}
extern "C" __attribute__((noinline)) void varying(int k) {
  alignas(64) char fixed[64];
  outside((char *) __builtin_alloca(k));
  outside(fixed);
}
extern "C" int main(int k, char **) {
  n::S s;
  n::mid<3>(s, k);
  if (__builtin_expect(k > 9, 0)) n::mid<5>(s, k);
  varying(k);
  return s.v;
}
