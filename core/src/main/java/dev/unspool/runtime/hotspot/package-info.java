/** Java's frames, by the tables in which HotSpot describes its own structures. */
package dev.unspool.runtime.hotspot;
