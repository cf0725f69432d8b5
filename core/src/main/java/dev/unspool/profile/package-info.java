/** The pipeline from records to samples with stacks, and the profile that adds them up. */
package dev.unspool.profile;
