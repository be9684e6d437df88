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

class EvaluationTest {
  private static final StringWriter PROGRESS = new StringWriter();
  @TempDir static Path out;

  @BeforeAll
  static void evaluate() throws IOException {
    System.setProperty("java.awt.headless", "true");
    Evaluation.run(out, List.of(5, 10), new PrintWriter(PROGRESS));
  }

  @Test
  void writesARowForEveryAlgorithmCaseAndSize() throws IOException {
    List<String> lines = Files.readAllLines(out.resolve("paper.csv"));

    assertThat(lines.get(0))
        .startsWith("algorithm,case,n,detectors,messages,delays,announce_messages,announce_delays");
    assertThat(lines)
        .hasSize(1 + Algorithm.values().length * Case.values().length * 2)
        .anyMatch(line -> line.startsWith("bully,lowest,10,1,80,3,8,1,"))
        .anyMatch(line -> line.startsWith("ringleader,lowest,10,1,6,3,"))
        .anyMatch(line -> line.startsWith("paper-as-written,lowest,10,1,16,8,"));
  }

  @Test
  void givesNoTimeForABroadcastThatMissesMembers() throws IOException {
    assertThat(Files.readAllLines(out.resolve("gossip.csv")))
        .contains("broadcast,0,10,9,9,9,8,8,1,1,1")
        .anyMatch(line -> line.startsWith("broadcast,30,10,") && line.endsWith(",,"));
  }

  @Test
  void writesTheOtherTablesAndTheCharts() throws IOException {
    assertThat(out.resolve("idle.csv")).content().contains("available,10,", "fenced,10,");
    assertThat(out.resolve("work.csv")).content().contains("worst,10,");
    for (String chart : List.of("messages.png", "delays.png", "gossip-delays.png")) {
      assertThat(ImageIO.read(out.resolve(chart).toFile())).as(chart).isNotNull();
    }
  }

  @Test
  void showsProgress() {
    assertThat(PROGRESS.toString()).containsSubsequence("[1/4] Elections, n = 5 10", "[4/4]");
  }
}
