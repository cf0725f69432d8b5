package dev.unspool.base;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is worked out once, by the first thread that wants it. */
public final class Lazy<T> {
  private final Supplier<T> maker;
  private volatile @Nullable T value;

  public Lazy(Supplier<T> maker) {
    this.maker = maker;
  }

  public T get() {
    T known = value;
    return known != null ? known : make();
  }

  /** The value, if anyone has wanted it yet. */
  public @Nullable T peek() {
    return value;
  }

  private synchronized T make() {
    T known = value;
    if (known == null) {
      known = maker.get();
      value = known;
    }
    return known;
  }
}
