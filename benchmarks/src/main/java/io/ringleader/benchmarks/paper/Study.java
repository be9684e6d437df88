package io.ringleader.benchmarks.paper;

import java.io.IOException;
import java.nio.file.Path;

/** One part of the evaluation. */
interface Study {
  /** Adds the runs with n members, calling {@code progress} as they finish. */
  void measure(int n, Runnable progress);

  /** Writes this part's table and charts. */
  void write(Path directory) throws IOException;
}
