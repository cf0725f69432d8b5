/** Bytes, text and errors: what every other package stands on. */
package dev.unspool.base;
