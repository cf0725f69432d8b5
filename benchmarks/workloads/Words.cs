// Compiled code, Mono's trampolines and runtime, and its collector.
using System;
using System.Linq;

static class Words {
  static int Fibonacci(int n) => n < 2 ? n : Fibonacci(n - 1) + Fibonacci(n - 2);

  static void Main() {
    for (var end = DateTime.UtcNow.AddSeconds(3); DateTime.UtcNow < end;) {
      var words = Enumerable.Range(0, 9999).Select(n => $"{n % 99} {Fibonacci(n % 14)}");
      string.Join(",", words.GroupBy(word => word).OrderBy(group => group.Count()).Select(group => group.Key));
    }
  }
}
