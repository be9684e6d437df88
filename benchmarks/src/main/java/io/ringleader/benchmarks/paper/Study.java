package io.ringleader.benchmarks.paper;

import java.io.IOException;
import java.nio.file.Path;

/** One part of the evaluation. */
interface Study {
  String title();

  /** Adds the runs with n members. */
  void measure(int n);

  /** Writes this part's table and charts. */
  void write(Path directory) throws IOException;
}
