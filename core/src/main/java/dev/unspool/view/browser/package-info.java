/** The browser on a terminal, for {@code report} and {@code top}. Only it loads JLine. */
package dev.unspool.view.browser;
