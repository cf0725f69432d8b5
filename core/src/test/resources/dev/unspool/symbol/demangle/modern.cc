// Unoptimised, this leaves thousands of the local and template names that a profile is full of.
#include <algorithm>
#include <concepts>
#include <coroutine>
#include <functional>
#include <future>
#include <map>
#include <ranges>
#include <string>
#include <variant>
#include <vector>

template <class T> struct Generator {
  struct promise_type {
    Generator get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    std::suspend_never yield_value(T) { return {}; }
    void return_void() {}
    void unhandled_exception() {}
  };
};

template <std::integral T> Generator<T> once(T n) { co_yield [&] { return n; }(); }

auto sum(std::integral auto... terms) -> decltype((terms + ...)) { return (terms + ...); }

int main() {
  std::vector<std::string> words;
  std::ranges::sort(words, {}, [](auto& word) { return word.size(); });
#if !defined(__clang__) || __clang_major__ >= 16 // Older ones cannot compile libstdc++'s views.
  auto isEmpty = [](auto& word) { return word.empty(); };
  for (auto& word : words | std::views::filter(isEmpty) | std::views::take(3)) word.clear();
#endif
  std::variant<int, std::string> either;
  std::visit([](auto&&, auto&&) {}, either, either);
  std::map<std::string, std::function<long(int)>> table;
  table["a"] = [](int n) { return sum(n, 2L); };
  once(1);
  return std::async([]<class T>(T n) { return n; }, 0).get();
}
