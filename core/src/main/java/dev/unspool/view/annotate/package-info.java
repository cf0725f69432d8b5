/** One function's source and instructions, each with its share of the samples. */
package dev.unspool.view.annotate;
