/** How often each instruction ran, from the events that tell it best. */
package dev.unspool.fdo.count;
