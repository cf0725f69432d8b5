/** pprof's format, which is also that of merged profiles; docs/merge.md describes our use of it. */
package dev.unspool.exchange.pprof;
