package dev.unspool.process;

import com.carrotsearch.hppc.IntObjectHashMap;
import java.util.ArrayDeque;

/** The threads and address spaces of the recorded machine, at the record that has been reached. */
public final class Machine {
  /** A thread can be sampled after its exit record, so the last ones to exit are kept. */
  private static final int EXITED_KEPT = 4096;

  /** The memory that the threads of one process share. */
  private static final class Memory {
    AddressSpace space;

    Memory(AddressSpace space) {
      this.space = space;
    }
  }

  /** A thread as it is now. */
  public static final class ThreadState {
    private Task task;
    private boolean isNamed;
    private Memory memory;

    private ThreadState(Task task, Memory memory) {
      this.task = task;
      this.memory = memory;
    }

    public Task task() {
      return task;
    }

    public AddressSpace space() {
      return memory.space;
    }
  }

  private final IntObjectHashMap<ThreadState> threads = new IntObjectHashMap<>();
  private final ArrayDeque<ThreadState> exited = new ArrayDeque<>();
  private AddressSpace kernel = AddressSpace.EMPTY;
  private int tasks;

  public AddressSpace kernel() {
    return kernel;
  }

  public void mapInKernel(Mapping mapping) {
    kernel = kernel.with(mapping);
  }

  /** The thread with this id. One that is new to us shares the memory of its process's leader. */
  public ThreadState thread(int pid, int tid) {
    ThreadState thread = threads.get(tid);
    if (thread != null && (thread.task.pid() == pid || pid == -1 || tid == -1)) {
      return thread;
    }
    boolean isLeader = pid == tid || pid == -1 || tid == -1;
    return start(pid, tid, isLeader ? new Memory(AddressSpace.EMPTY) : thread(pid, pid).memory);
  }

  public void map(int pid, int tid, Mapping mapping) {
    Memory memory = thread(pid, tid).memory;
    memory.space = memory.space.with(mapping);
  }

  public void rename(int pid, int tid, String comm) {
    name(thread(pid, tid), comm);
  }

  /** The process starts a new program: nothing of the old one stays mapped. */
  public void exec(int pid, int tid) {
    thread(pid, tid).memory = new Memory(AddressSpace.EMPTY);
  }

  /** A new thread, or with another pid a new process. Its id may have been another's before. */
  public void fork(ThreadState parent, int pid, int tid, boolean inheritsMappings) {
    Memory memory;
    if (pid == parent.task.pid()) {
      memory = parent.memory;
    } else if (pid != tid) {
      memory = thread(pid, pid).memory;
    } else {
      memory = new Memory(inheritsMappings ? parent.space() : AddressSpace.EMPTY);
    }
    ThreadState child = start(pid, tid, memory);
    if (parent.isNamed) {
      name(child, parent.task.comm());
    }
  }

  @SuppressWarnings("ReferenceEquality") // a new thread may have taken the id meanwhile
  public void exit(int pid, int tid) {
    exited.add(thread(pid, tid));
    if (exited.size() > EXITED_KEPT) {
      ThreadState oldest = exited.remove();
      if (threads.get(oldest.task.tid()) == oldest) {
        threads.remove(oldest.task.tid());
      }
    }
  }

  private ThreadState start(int pid, int tid, Memory memory) {
    String comm = tid == 0 ? "swapper" : ":" + tid;
    ThreadState thread = new ThreadState(new Task(tasks++, pid, tid, comm), memory);
    threads.put(tid, thread);
    return thread;
  }

  private void name(ThreadState thread, String comm) {
    thread.task = new Task(tasks++, thread.task.pid(), thread.task.tid(), comm);
    thread.isNamed = true;
  }
}
