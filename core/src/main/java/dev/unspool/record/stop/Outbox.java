package dev.unspool.record.stop;

import dev.unspool.linux.Host;
import dev.unspool.perfdata.Attr;
import dev.unspool.perfdata.Event;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.SyntheticRecords;
import dev.unspool.perfdata.SyntheticSample;
import org.jspecify.annotations.Nullable;

/**
 * The records that samplers have made, until the drain takes them. Each gets its time under the
 * lock, so that none is older than a round that has ended.
 */
public final class Outbox {
  private final SyntheticRecords records;
  private final int clock;

  public Outbox(Event first) {
    records = new SyntheticRecords(first);
    clock = (int) first.attr().get(Attr.Field.CLOCKID);
  }

  long now() {
    return Host.now(clock);
  }

  public synchronized void add(SyntheticSample sample, long period) {
    records.add(sample.toBytes(now(), period));
  }

  /** The stack of a wait, which has the time at which its thread was seen to be in it. */
  synchronized void addWait(SyntheticSample sample, long time) {
    records.add(sample.toBytes(time, 0));
  }

  synchronized void add(MmapRecord mapping, int tid) {
    records.madeBy(mapping.pid(), tid, now()).add(mapping);
  }

  synchronized void addName(WatchedThread thread, String name) {
    by(thread).addName(thread.process.pid, thread.tid, name);
  }

  synchronized void addExec(int pid, String name) {
    records.madeBy(pid, pid, now()).addExec(pid, name);
  }

  synchronized void addFork(WatchedThread child, WatchedThread parent) {
    by(parent)
        .addTask(RecordType.FORK, child.process.pid, child.tid, parent.process.pid, parent.tid);
  }

  synchronized void addExit(WatchedThread thread) {
    by(thread)
        .addTask(
            RecordType.EXIT,
            thread.process.pid,
            thread.tid,
            thread.process.pid,
            thread.process.pid);
  }

  synchronized void addSwitch(WatchedThread thread, Event event, boolean isOut) {
    by(thread).addSwitch(event, isOut);
  }

  private SyntheticRecords by(WatchedThread thread) {
    return records.madeBy(thread.process.pid, thread.tid, now());
  }

  public synchronized byte @Nullable [] poll() {
    return records.poll();
  }
}
