package dev.unspool.view.diff;

/** What is compared. */
public enum Scale {
  /** Each function's part of its own profile. */
  SHARES,
  /** Its time or count. */
  ABSOLUTE
}
