// Parses a document with pugixml, answers the XPath queries that follow its name, and writes it.
#include <iostream>
#include <pugixml.hpp>
#include <sstream>

int main(int argc, char **argv) {
  pugi::xml_document document;
  if (!document.load_file(argv[1])) return 1;
  for (int i = 2; i < argc; i++) std::cout << pugi::xpath_query(argv[i]).evaluate_string(document) << '\n';
  std::ostringstream text;
  document.save(text);
  std::cout << text.str().size() << '\n';
}
