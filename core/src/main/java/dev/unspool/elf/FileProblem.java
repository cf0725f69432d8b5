package dev.unspool.elf;

/** Why a binary has no file. Of the reasons that its places give, the last in this order counts. */
public enum FileProblem {
  ABSENT("was not found"),
  UNREADABLE("may not be read by this user"),
  NOT_ELF("is not an ELF file"),
  UNVERIFIED("may not be the one that was mapped"),
  NEWER("has changed since the recording"),
  OTHER_CONTENT("has other content than was recorded"),
  OTHER_BUILD("is of another build"),
  OTHER_LAYOUT("is of the same build, but laid out differently");

  private final String text;

  FileProblem(String text) {
    this.text = text;
  }

  /** Continues "The file ...". */
  public String text() {
    return text;
  }

  /** Whether a file is there, and is not the one that was mapped. */
  public boolean isMismatch() {
    return compareTo(NEWER) >= 0;
  }
}
