package dev.unspool.fdo.count;

import dev.unspool.base.Numbering;
import dev.unspool.base.Trie;
import dev.unspool.fdo.program.ProgramAddress;

/** Numbers the chains of calls within the program, each after that of its callers. */
public final class CallingContexts {
  /** Where the callers are unknown, or outside the program. */
  public static final int NONE = Trie.NONE;

  private final Trie chains = new Trie();
  private final Numbering<ProgramAddress> calls = new Numbering<>();

  int push(int callers, ProgramAddress call) {
    return chains.child(callers, calls.of(call));
  }

  public int size() {
    return chains.size();
  }

  /** The innermost. */
  public ProgramAddress call(int context) {
    return calls.all().get(chains.label(context));
  }

  public int callers(int context) {
    return chains.parent(context);
  }
}
