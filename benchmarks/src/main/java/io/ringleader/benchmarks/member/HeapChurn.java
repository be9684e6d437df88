package io.ringleader.benchmarks.member;

import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.SplittableRandom;

/**
 * Keeps about 100 MiB of small objects alive and replaces them at random without rest. They live
 * long enough to be promoted, so the JVM runs one full collection after another.
 */
final class HeapChurn implements Runnable {
  private static final int LIVE_OBJECTS = 700_000;
  private static final int OBJECT_BYTES = 128;

  private volatile long longestStallNanos;

  @Override
  public void run() {
    byte[][] live = new byte[LIVE_OBJECTS][];
    SplittableRandom random = new SplittableRandom(1);
    long previousNanos = System.nanoTime();
    while (true) {
      live[random.nextInt(live.length)] = new byte[OBJECT_BYTES];
      long nowNanos = System.nanoTime();
      if (nowNanos - previousNanos > longestStallNanos) {
        longestStallNanos = nowNanos - previousNanos;
      }
      previousNanos = nowNanos;
    }
  }

  String account() {
    long collections = 0;
    long collectingMillis = 0;
    for (GarbageCollectorMXBean collector : ManagementFactory.getGarbageCollectorMXBeans()) {
      collections += collector.getCollectionCount();
      collectingMillis += collector.getCollectionTime();
    }
    return String.format(
        "%d collections took %d ms; the longest stall was %d ms",
        collections, collectingMillis, longestStallNanos / 1_000_000);
  }
}
