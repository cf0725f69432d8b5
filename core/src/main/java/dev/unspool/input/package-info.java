/** Opens whatever a user names, tells its format by its content, and gives its aggregate. */
package dev.unspool.input;
