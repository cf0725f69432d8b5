package dev.unspool.profile;

import dev.unspool.base.Trie;

/** Numbers distinct stacks. A stack is its innermost frame on top of its caller's stack. */
public final class StackTree {
  /** The stack without frames, which is the caller of every outermost frame. */
  public static final int EMPTY = Trie.NONE;

  private final Trie nodes = new Trie();

  /** Stacks are numbered from 0, each after its caller. */
  public int size() {
    return nodes.size();
  }

  public int push(int caller, int frame) {
    return nodes.child(caller, frame);
  }

  /** The same, unless that frame is on top already, as in a recursion. */
  public int pushOnce(int caller, int frame) {
    return caller != EMPTY && frame(caller) == frame ? caller : push(caller, frame);
  }

  /** {@code frames} has the outermost first. */
  public int push(int caller, int[] frames) {
    int stack = caller;
    for (int frame : frames) {
      stack = push(stack, frame);
    }
    return stack;
  }

  /** The outermost first. */
  public int[] frames(int stack) {
    int depth = 0;
    for (int at = stack; at != EMPTY; at = caller(at)) {
      depth++;
    }
    int[] all = new int[depth];
    for (int at = stack; at != EMPTY; at = caller(at)) {
      all[--depth] = frame(at);
    }
    return all;
  }

  Trie.Snapshot snapshot() {
    return nodes.snapshot();
  }

  public int caller(int stack) {
    return nodes.parent(stack);
  }

  /** The innermost frame's number in the {@link FrameTable}. */
  public int frame(int stack) {
    return nodes.label(stack);
  }
}
