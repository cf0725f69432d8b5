// Two fibers that work and switch often, each on a stack of its own.
#include <algorithm>
#include <boost/fiber/all.hpp>
#include <string>

int main() {
  boost::fibers::buffered_channel<std::string> channel(4);
  boost::fibers::fiber producer([&] {
    for (long n = 0; n < 12'000'000; n++) channel.push(std::to_string(n * n * 7919));
    channel.close();
  });
  boost::fibers::fiber consumer([&] {
    for (auto &digits : channel) std::sort(digits.begin(), digits.end());
  });
  producer.join();
  consumer.join();
}
