/** Two profiles side by side, and which of their differences are more than noise. */
package dev.unspool.view.diff;
