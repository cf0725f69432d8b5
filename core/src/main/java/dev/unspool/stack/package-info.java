/** What all layers say of a stack: how its frames were found, their sources, and its end. */
package dev.unspool.stack;
