package dev.unspool.linux;

import java.util.List;

/**
 * The descendants of this process whose parents have ended. They would pass to init, and nothing
 * would tell any more where they came from. As a subreaper, this process gets them instead.
 */
public final class Orphans implements AutoCloseable {
  private static final int SET_CHILD_SUBREAPER = 36;

  /** The kernel gives them to the first thread, which has no other children. */
  private final ProcFile children = new ProcFile(Host.processId(), "children");

  public Orphans() {
    new Libc("prctl").call(SET_CHILD_SUBREAPER, 1, 0, 0);
  }

  public List<Integer> list() {
    return Proc.idsIn(children.read());
  }

  /** Does what init would for one that has ended. */
  public void reap(int pid) {
    new Libc("waitid")
        .call(Waiting.BY_ID, pid, Libc.scratch().address(), Waiting.EXITED | Waiting.NO_HANG);
  }

  @Override
  public void close() {
    children.close();
  }
}
