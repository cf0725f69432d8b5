/**
 * The model behind every view: metrics, labels, frames and stacks as numbers, their names and
 * costs.
 */
package dev.unspool.profile;
