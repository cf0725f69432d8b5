package dev.unspool.view.header;

import dev.unspool.perfdata.CommRecord;
import dev.unspool.perfdata.MmapRecord;
import dev.unspool.perfdata.RawRecord;
import dev.unspool.perfdata.RecordType;
import dev.unspool.perfdata.TaskRecord;
import dev.unspool.pipeline.Sample;
import dev.unspool.pipeline.SampleSink;
import dev.unspool.process.Task;
import dev.unspool.view.Output;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The threads of a recording, each under its parent: {@code report --tasks} and {@code --mmaps}.
 */
public final class TaskTree implements SampleSink {
  private static final int ID_WIDTH = 8;
  private static final int MARGIN = 30;

  private static final class Node {
    Task task;
    int parentPid = -1;
    int depth;
    final List<Node> children = new ArrayList<>();
    final TreeMap<Long, MmapRecord> mappings = new TreeMap<>(Long::compareUnsigned);

    Node(Task task) {
      this.task = task;
    }
  }

  private final Map<Integer, Node> byId = new HashMap<>();
  private final List<Node> roots = new ArrayList<>();

  @Override
  public void sample(Sample sample) {
    var _ = nodeOf(sample.task());
  }

  @Override
  public void other(RawRecord record, Task task) {
    switch (record.type()) {
      case RecordType.FORK -> fork(TaskRecord.of(record), task);
      case RecordType.COMM -> {
        Node node = nodeOf(task);
        node.task = task;
        if (CommRecord.of(record).isExec()) {
          node.mappings.clear();
        }
      }
      case RecordType.MMAP, RecordType.MMAP2 -> {
        if (!record.isInKernel()) {
          MmapRecord mapping = MmapRecord.of(record);
          byId.getOrDefault(task.pid(), nodeOf(task)).mappings.put(mapping.start(), mapping);
        }
      }
      default -> {}
    }
  }

  private void fork(TaskRecord fork, Task task) {
    Node parent = byId.get(fork.parentTid());
    Node child = new Node(task);
    child.parentPid = fork.parentPid();
    byId.put(task.tid(), child);
    (parent == null ? roots : parent.children).add(child);
    child.depth = parent == null ? 0 : parent.depth + 1;
    Node process = byId.get(fork.parentPid());
    if (process != null && fork.pid() != fork.parentPid() && !fork.isMadeUp()) {
      child.mappings.putAll(process.mappings);
    }
  }

  private Node nodeOf(Task task) {
    return byId.computeIfAbsent(
        task.tid(),
        _ -> {
          roots.add(new Node(task));
          return roots.getLast();
        });
  }

  public void print(Output out, boolean withMappings) {
    out.line("#      pid      tid     ppid  comm");
    ArrayDeque<Node> pending = new ArrayDeque<>(roots);
    for (Node node; (node = pending.pollFirst()) != null; ) {
      out.spaces(2).decimal(node.task.pid(), ID_WIDTH).put(' ').decimal(node.task.tid(), ID_WIDTH);
      out.put(' ').decimal(node.parentPid, ID_WIDTH).text(" |").spaces(node.depth);
      out.name(node.task.comm()).put('\n').spill();
      for (MmapRecord mapping : withMappings ? node.mappings.values() : List.<MmapRecord>of()) {
        print(mapping, out.spaces(MARGIN + 2 + node.depth));
      }
      node.children.reversed().forEach(pending::addFirst);
    }
  }

  private static void print(MmapRecord mapping, Output out) {
    String offset = Long.toHexString(mapping.offset());
    out.hex(mapping.start(), 0).put('-').hex(mapping.end(), 0).put(' ');
    out.put((mapping.protection() & MmapRecord.READ) != 0 ? 'r' : '-');
    out.put(mapping.isWritable() ? 'w' : '-').put(mapping.isExecutable() ? 'x' : '-');
    out.text(mapping.shared() ? "s " : "p ").repeat('0', 8 - offset.length()).text(offset);
    out.put(' ').unsigned(mapping.file().inode(), 0).put(' ').name(mapping.name()).put('\n');
  }
}
