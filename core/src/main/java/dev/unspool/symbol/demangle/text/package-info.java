/** The bounded input and output that the demanglers share. */
package dev.unspool.symbol.demangle.text;
