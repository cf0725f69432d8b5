package dev.unspool.base;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** Work that is done on the side, in order. */
public final class BackgroundExecutor {
  private BackgroundExecutor() {}

  /** Its one thread exists only while there is work, so it needs no closing. */
  public static ExecutorService queue(Thread.Builder.OfPlatform thread) {
    return new ThreadPoolExecutor(
        0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), thread.daemon().factory());
  }
}
