package dev.unspool.fdo.count;

import com.carrotsearch.hppc.IntIntHashMap;
import com.carrotsearch.hppc.IntStack;
import dev.unspool.fdo.program.AddressResolver;
import dev.unspool.fdo.program.ProgramAddress;
import dev.unspool.profile.StackTree;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Finds the stacks of one tree among the {@link CallingContexts}. A context reaches outward up to
 * the first frame that is no call of the program's.
 */
final class StackContexts {
  private final StackTree stacks;
  private final AddressResolver resolver;
  private final @Nullable CallingContexts contexts;
  private final IntIntHashMap known = new IntIntHashMap();

  /** {@code contexts} is null if they are of no use. */
  StackContexts(StackTree stacks, AddressResolver resolver, @Nullable CallingContexts contexts) {
    this.stacks = stacks;
    this.resolver = resolver;
    this.contexts = contexts;
  }

  int of(int callers) {
    if (contexts == null) {
      return CallingContexts.NONE;
    }
    IntStack calls = new IntStack();
    int stack = callers;
    while (stack != StackTree.EMPTY && !known.containsKey(stack) && callOf(stack) != null) {
      calls.push(stack);
      stack = stacks.caller(stack);
    }
    int context = known.getOrDefault(stack, CallingContexts.NONE);
    while (!calls.isEmpty()) {
      stack = calls.pop();
      context = contexts.push(context, Objects.requireNonNull(callOf(stack)));
      known.put(stack, context);
    }
    return context;
  }

  private @Nullable ProgramAddress callOf(int stack) {
    ProgramAddress place = resolver.place(stacks.frame(stack));
    return place != null && place.function().isCall(place.index()) ? place.instruction() : null;
  }
}
