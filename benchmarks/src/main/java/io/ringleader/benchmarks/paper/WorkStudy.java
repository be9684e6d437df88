package io.ringleader.benchmarks.paper;

import com.sun.management.ThreadMXBean;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/**
 * What it costs this JVM to simulate all the members through one election, their start included. It
 * runs last, when the other studies have warmed the code up.
 */
final class WorkStudy implements Study {
  private static final int RUNS = 5;

  private record Row(Case scenario, int n, long cpuNanos, long allocatedBytes) {}

  private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
  private final List<Row> rows = new ArrayList<>();

  @Override
  public String title() {
    return "Work for one election";
  }

  @Override
  public void measure(int n) {
    for (Case scenario : Case.values()) {
      long leastNanos = Long.MAX_VALUE;
      long leastBytes = Long.MAX_VALUE;
      for (int run = 0; run < RUNS; run++) {
        long nanosBefore = threads.getCurrentThreadCpuTime();
        long bytesBefore = threads.getCurrentThreadAllocatedBytes();
        Ringleader.elect(n, scenario.detectors(n));
        leastNanos = Math.min(leastNanos, threads.getCurrentThreadCpuTime() - nanosBefore);
        leastBytes = Math.min(leastBytes, threads.getCurrentThreadAllocatedBytes() - bytesBefore);
      }
      rows.add(new Row(scenario, n, leastNanos, leastBytes));
    }
  }

  @Override
  public void write(Path directory) throws IOException {
    new Table<Row>()
        .column("case", row -> row.scenario().label())
        .column("n", Row::n)
        .column("cpu_millis", row -> String.format(Locale.ROOT, "%.2f", row.cpuNanos() / 1e6))
        .column("allocated_kib", row -> row.allocatedBytes() / 1024)
        .write(rows, directory.resolve("work.csv"));
  }
}
