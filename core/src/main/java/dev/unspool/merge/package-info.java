/** Adds up aggregates from many machines, to a result that no order or grouping changes. */
package dev.unspool.merge;
