package dev.unspool.record.capture;

/** Where records come from. The drain calls all of this but {@link #wake} and {@link #close}. */
interface Source extends AutoCloseable {
  void setSampling(boolean isOn);

  /**
   * Waits until there is much to move, or for so long. False once every recorded thread has ended.
   */
  boolean await(int millis);

  /** Ends this wait and every later one. */
  void wake();

  void moveTo(Copier copier);

  /** Makes no more records. */
  void finish();

  @Override
  void close();
}
