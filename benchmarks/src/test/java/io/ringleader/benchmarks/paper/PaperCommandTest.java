package io.ringleader.benchmarks.paper;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.imageio.ImageIO;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import picocli.CommandLine;

class PaperCommandTest {
  @TempDir Path directory;
  private final StringWriter errors = new StringWriter();

  @BeforeAll
  static void drawWithoutADisplay() {
    System.setProperty("java.awt.headless", "true");
  }

  @Test
  void writesARowForEveryAlgorithmCaseAndSizeAndShowsProgress() throws IOException {
    Path out = directory.resolve("new/results");

    assertThat(run("--sizes", " 10 ,", "5,10,", "--out", out.toString())).isZero();

    List<String> lines = Files.readAllLines(out.resolve("paper.csv"));
    assertThat(lines.get(0))
        .startsWith("algorithm,case,n,detectors,messages,delays,announce_messages,announce_delays");
    assertThat(lines)
        .hasSize(1 + Algorithm.values().length * Case.values().length * 2)
        .anyMatch(line -> line.startsWith("bully,lowest,10,1,80,3,8,1,"));
    assertThat(ImageIO.read(out.resolve("messages.png").toFile()).getWidth()).isPositive();
    assertThat(errors.toString()).containsSubsequence("[1/4] Elections, n = 5 10", "[4/4]");
    assertThat(Files.readAllLines(out.resolve("gossip.csv")))
        .contains("broadcast,0,10,9,9,9,8,8,1,1,1")
        .as("a broadcast that misses members has no time until all know")
        .anyMatch(line -> line.startsWith("broadcast,30,10,") && line.endsWith(",,"));
    assertThat(out.resolve("idle.csv")).content().contains("available,10,", "fenced,10,");
    assertThat(out.resolve("work.csv")).content().contains("worst,10,");
  }

  @ParameterizedTest
  @ValueSource(strings = {"4", "2501", "0", "-3", "ten", "1.5", "99999999999", ""})
  void refusesABadSizeBeforeWritingAnything(String size) {
    Path out = directory.resolve("results");

    assertThat(run("--sizes=" + size + ",", "--out", out.toString())).isEqualTo(2);

    assertThat(errors.toString())
        .startsWith("--sizes: '" + size + "' is not a whole number from 5 to 2500");
    assertThat(out).doesNotExist();
  }

  @Test
  void refusesAFileAsTheDirectoryAndLeavesItAlone() throws IOException {
    Path file = Files.writeString(directory.resolve("notes"), "mine");

    assertThat(run("--out", file.toString())).isEqualTo(2);

    assertThat(errors.toString()).startsWith("--out: cannot write to " + file);
    assertThat(file).hasContent("mine");
  }

  private int run(String... args) {
    return new CommandLine(new PaperCommand())
        .setOut(new PrintWriter(new StringWriter()))
        .setErr(new PrintWriter(errors))
        .execute(args);
  }
}
