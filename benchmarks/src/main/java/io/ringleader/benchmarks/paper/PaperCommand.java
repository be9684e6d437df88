package io.ringleader.benchmarks.paper;

import com.google.common.base.Splitter;
import com.google.common.primitives.Ints;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** Runs the paper's evaluation. */
@Command(
    name = "paper",
    description =
        "Counts messages and delays for Ringleader and the six algorithms that the paper compares,"
            + " and writes paper.csv and charts.")
public final class PaperCommand implements Callable<Integer> {
  private static final int SMALLEST = 5;
  private static final int LARGEST = 2500;

  @Spec private CommandSpec spec;

  @Option(
      names = "--sizes",
      paramLabel = "N,N",
      arity = "1..*",
      defaultValue = "5,10,25,50,100,250,500,1000,2500",
      description =
          "Cluster sizes from 5 to 2500, the failed leader included. Default: ${DEFAULT-VALUE}.")
  private List<String> sizes;

  @Option(
      names = "--out",
      paramLabel = "DIR",
      required = true,
      description = "Where to write the results. Created if missing.")
  private Path out;

  @Override
  public Integer call() throws IOException, InterruptedException {
    List<Integer> clusterSizes = parseSizes();
    createOut();
    int exitCode = Evaluation.fork(out, clusterSizes);
    if (exitCode == ExitCode.OK) {
      spec.commandLine()
          .getOut()
          .println("Wrote paper.csv, the other tables and the charts to " + out);
    }
    return exitCode;
  }

  private void createOut() {
    try {
      Files.createDirectories(out);
    } catch (IOException e) {
      throw new ParameterException(
          spec.commandLine(),
          "--out: cannot write to %s (%s). Name a writable directory.".formatted(out, e),
          e);
    }
  }

  private List<Integer> parseSizes() {
    List<String> typed =
        Splitter.on(',').trimResults().omitEmptyStrings().splitToList(String.join(",", sizes));
    if (typed.isEmpty()) {
      throw badSize("");
    }
    return typed.stream().map(this::parseSize).distinct().sorted().toList();
  }

  private int parseSize(String text) {
    Integer size = Ints.tryParse(text);
    if (size == null || size < SMALLEST || size > LARGEST) {
      throw badSize(text);
    }
    return size;
  }

  private ParameterException badSize(String text) {
    return new ParameterException(
        spec.commandLine(),
        "--sizes: '%s' is not a whole number from %d to %d. Write, for example, --sizes 10,500"
            .formatted(text, SMALLEST, LARGEST));
  }
}
