/** The frames that only a language's runtime can explain, read from the live process. */
package dev.unspool.runtime;
