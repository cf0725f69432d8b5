/** The Itanium C++ ABI's mangling: parsers build a tree, which prints itself in GNU's layout. */
package dev.unspool.symbol.demangle.itanium;
