/** The way from the system stack of one of Go's threads to the goroutine that it works for. */
package dev.unspool.runtime.go;
