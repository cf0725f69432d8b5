/** One screen that says where the time went: what {@code run} prints. */
package dev.unspool.view.summary;
