// Parses a document with JsonCpp, walks it, and writes it in two styles.
#include <fstream>
#include <iostream>
#include <json/json.h>

static double weigh(const Json::Value &value) {
  if (value.isNumeric()) return value.asDouble();
  if (value.isString()) return value.asString().size();
  double sum = 0;
  for (const Json::Value &member : value) sum += weigh(member);
  return sum;
}

int main(int, char **argv) {
  Json::Value root;
  std::ifstream(argv[1]) >> root;
  Json::StreamWriterBuilder style;
  std::cout << weigh(root) << ' ' << Json::writeString(style, root).size();
  style["indentation"] = "";
  std::cout << ' ' << Json::writeString(style, root).size() << '\n';
}
