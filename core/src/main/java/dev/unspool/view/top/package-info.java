/** The profile of what is running now. */
package dev.unspool.view.top;
