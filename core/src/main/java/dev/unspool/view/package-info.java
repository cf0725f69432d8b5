/** Samples and profiles as text, a folder for each command's layout. */
package dev.unspool.view;
