package io.ringleader.benchmarks.paper;

import com.google.common.base.Stopwatch;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Runs all the studies. */
final class Evaluation {
  private Evaluation() {}

  /**
   * Runs them in a JVM of their own, and returns its exit code. A jar cannot limit its heap, and
   * the default collector would grow it to several GiB of garbage.
   */
  static int fork(Path out, List<Integer> sizes) throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms1g",
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-Djava.awt.headless=true",
                "-cp",
                System.getProperty("java.class.path"),
                Evaluation.class.getName(),
                out.toString()));
    sizes.forEach(size -> command.add(size.toString()));
    Process process =
        new ProcessBuilder(command)
            .redirectOutput(ProcessBuilder.Redirect.DISCARD)
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroy));
    return process.waitFor();
  }

  /** Takes the directory, then the sizes. */
  public static void main(String[] args) {
    List<Integer> sizes = Arrays.stream(args).skip(1).map(Integer::valueOf).toList();
    PrintWriter progress = new PrintWriter(System.err, true, Charset.defaultCharset());
    try {
      run(Path.of(args[0]), sizes, progress);
    } catch (IOException e) {
      progress.printf("%n--out: cannot write the results (%s)%n", e);
      System.exit(1);
    }
  }

  static void run(Path out, List<Integer> sizes, PrintWriter progress) throws IOException {
    Ringleader.silenceLogs();
    List<Study> studies =
        List.of(new ElectionStudy(), new GossipStudy(), new IdleStudy(), new WorkStudy());
    for (Study study : studies) {
      Stopwatch stopwatch = Stopwatch.createStarted();
      progress.printf("[%d/%d] %s, n =", studies.indexOf(study) + 1, studies.size(), study.title());
      for (int n : sizes) {
        progress.append(" " + n).flush();
        study.measure(n);
      }
      study.write(out);
      progress.println(" (" + stopwatch + ")");
    }
  }
}
