/** Branch records in software: follows running threads from branch to branch, under ptrace. */
package dev.unspool.record.step;
