package dev.unspool.view.diff;

import java.util.function.UnaryOperator;

/** Something that the old side and the new one each have. */
record Sides<T>(T before, T after) {
  Sides<T> map(UnaryOperator<T> change) {
    return new Sides<>(change.apply(before), change.apply(after));
  }
}
