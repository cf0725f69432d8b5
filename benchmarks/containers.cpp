// Keeps the standard library busy for so many seconds, for stacks with many inlined frames.
#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <map>
#include <random>
#include <regex>
#include <string>
#include <vector>

#define KEEP __attribute__((noinline))

KEEP std::vector<std::string> invent(std::mt19937 &random) {
  std::vector<std::string> words(2000);
  for (auto &word : words) word = "w" + std::to_string(random() % 5000) + "@" + std::to_string(random());
  return words;
}

KEEP size_t tally(const std::vector<std::string> &words) {
  std::map<std::string, int> prefixes;
  for (auto &word : words) prefixes[word.substr(0, 4)]++;
  return prefixes.size();
}

KEEP size_t search(const std::vector<std::string> &words) {
  static const std::regex pattern("(1|2)+@.*7$");
  return std::count_if(words.begin(), words.begin() + 200,
                       [](auto &word) { return std::regex_search(word, pattern); });
}

int main(int, char **argv) {
  auto end = std::chrono::steady_clock::now() + std::chrono::seconds(std::atoi(argv[1]));
  std::mt19937 random;
  size_t sum = 0;
  while (std::chrono::steady_clock::now() < end) {
    auto words = invent(random);
    std::sort(words.begin(), words.end());
    sum += tally(words) + search(words);
  }
  return sum == 0;
}
