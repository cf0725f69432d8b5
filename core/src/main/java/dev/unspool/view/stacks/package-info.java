/** How many stacks are whole, why the others end, and what to do about it. */
package dev.unspool.view.stacks;
