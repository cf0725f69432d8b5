import org.jspecify.annotations.NullMarked;

/** The profiler itself. {@link dev.unspool} is for everyone, and the rest for its command line. */
@NullMarked
// dev.unspool.cli is compiled after this module, and iced names its module only in its manifest.
@SuppressWarnings({"module", "requires-automatic"})
module dev.unspool {
  requires static transitive org.jspecify;
  requires com.carrotsearch.hppc;
  requires com.github.icedland.iced.x86;
  requires com.github.luben.zstd_jni;
  requires java.net.http;
  requires org.jline.terminal;
  requires org.jline.terminal.ffm;
  requires org.tukaani.xz;
  requires jdk.unsupported; // the one way to handle a signal

  exports dev.unspool;
  exports dev.unspool.analysis to
      dev.unspool.cli;
  exports dev.unspool.archive to
      dev.unspool.cli;
  exports dev.unspool.base to
      dev.unspool.cli;
  exports dev.unspool.dwarf.info to
      dev.unspool.cli;
  exports dev.unspool.elf to
      dev.unspool.cli;
  exports dev.unspool.finder to
      dev.unspool.cli;
  exports dev.unspool.exchange to
      dev.unspool.cli;
  exports dev.unspool.exchange.pprof to
      dev.unspool.cli;
  exports dev.unspool.merge to
      dev.unspool.cli;
  exports dev.unspool.fdo to
      dev.unspool.cli;
  exports dev.unspool.input to
      dev.unspool.cli;
  exports dev.unspool.stat to
      dev.unspool.cli;
  exports dev.unspool.stack to
      dev.unspool.cli;
  exports dev.unspool.symbol to
      dev.unspool.cli;
  exports dev.unspool.process to
      dev.unspool.cli;
  exports dev.unspool.perfdata to
      dev.unspool.cli;
  exports dev.unspool.pipeline to
      dev.unspool.cli;
  exports dev.unspool.profile to
      dev.unspool.cli;
  exports dev.unspool.symbol.demangle to
      dev.unspool.cli;
  exports dev.unspool.trim to
      dev.unspool.cli;
  exports dev.unspool.unwind to
      dev.unspool.cli;
  exports dev.unspool.view to
      dev.unspool.cli;
  exports dev.unspool.view.annotate to
      dev.unspool.cli;
  exports dev.unspool.view.browser to
      dev.unspool.cli;
  exports dev.unspool.view.doctor to
      dev.unspool.cli;
  exports dev.unspool.view.flame to
      dev.unspool.cli;
  exports dev.unspool.view.report to
      dev.unspool.cli;
  exports dev.unspool.perfdata.trace to
      dev.unspool.cli;
  exports dev.unspool.view.diff to
      dev.unspool.cli;
  exports dev.unspool.view.header to
      dev.unspool.cli;
  exports dev.unspool.view.script to
      dev.unspool.cli;
  exports dev.unspool.linux to
      dev.unspool.cli;
  exports dev.unspool.record to
      dev.unspool.cli;
  exports dev.unspool.record.event to
      dev.unspool.cli;
  exports dev.unspool.record.capture to
      dev.unspool.cli;
  exports dev.unspool.record.step to
      dev.unspool.cli;
  exports dev.unspool.record.stop to
      dev.unspool.cli;
  exports dev.unspool.record.store to
      dev.unspool.cli;
  exports dev.unspool.isa to
      dev.unspool.cli;
  exports dev.unspool.view.stacks to
      dev.unspool.cli;
  exports dev.unspool.view.top to
      dev.unspool.cli;
  exports dev.unspool.view.summary to
      dev.unspool.cli;
}
