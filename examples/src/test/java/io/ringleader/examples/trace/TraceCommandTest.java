package io.ringleader.examples.trace;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class TraceCommandTest {
  private record Run(int exitCode, String out, String err) {}

  @Test
  void theManualsFiguresAreWhatTheirCommandsPrint() throws IOException {
    String page = String.join("\n", Files.readAllLines(Path.of("../docs/algorithm.md")));
    List<MatchResult> figures =
        Pattern.compile("`trace ([^`]*)`:\n\n```mermaid\n([^`]*)```")
            .matcher(page)
            .results()
            .toList();

    assertThat(figures).hasSize(4);
    for (MatchResult figure : figures) {
      assertThat(figure.group(2))
          .as("the diagram of trace %s", figure.group(1))
          .isEqualToNormalizingNewlines(trace(figure.group(1).split(" ")).out());
    }
  }

  @Test
  void passesOverUnwillingMembers() {
    assertThat(trace("--unwilling", "1,5").out())
        .containsSubsequence(
            "participant P5 as P5 (unwilling)",
            "P2->>P4: t=2 ELECTION [P0, P2]",
            "Note over P4: t=3 declares",
            "P4-->>P2: t=3 ACKNOWLEDGEMENT");
  }

  @Test
  void asWrittenStaysOnTheRing() {
    assertThat(trace("--as-written").out()).contains("P2->>P3", "Note over P5: t=5 declares");
  }

  @Test
  void showsGossipOnlyOnRequest() {
    assertThat(trace().out()).doesNotContain("LEADER");
    assertThat(trace("--all-messages").out()).contains("P5--)P0: t=3 LEADER");
  }

  @Test
  void saysSoWhenNobodyIsWilling() {
    assertThat(trace("--unwilling", "ALL").out())
        .contains("Nobody is willing")
        .doesNotContain("ELECTION", "declares");
  }

  @Test
  void theLastSurvivorLeads() {
    assertThat(trace("--size", "2").out()).contains("Note over P0: t=0 declares");
  }

  @Test
  void takesMembersAsPeopleTypeThem() {
    Run clean = trace("--detectors", "1,3");

    assertThat(clean.exitCode()).isZero();
    assertThat(trace("--detectors", " p3 ,", "P1,3,")).isEqualTo(clean);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --size=1        | --size: 1 is out of range. Choose 2 to 100.
          --size=101      | --size: 101 is out of range
          --detectors=6   | --detectors: '6' is not a survivor. Choose from P0 to P5
          --detectors=-1  | --detectors: '-1' is not a survivor
          --detectors=,   | --detectors: the list is empty
          --unwilling=bob | --unwilling: 'bob' is not a survivor
          """)
  void namesWhatIsWrong(String argument, String message) {
    Run run = trace(argument);

    assertThat(run.exitCode()).isEqualTo(2);
    assertThat(run.err()).startsWith(message);
    assertThat(run.out()).isEmpty();
  }

  private static Run trace(String... args) {
    StringWriter out = new StringWriter();
    StringWriter err = new StringWriter();
    int exitCode =
        new CommandLine(new TraceCommand())
            .setOut(new PrintWriter(out))
            .setErr(new PrintWriter(err))
            .execute(args);
    return new Run(exitCode, out.toString(), err.toString());
  }
}
