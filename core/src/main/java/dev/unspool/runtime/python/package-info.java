/** CPython's frames, which lie on the heap, and their places among the native ones. */
package dev.unspool.runtime.python;
