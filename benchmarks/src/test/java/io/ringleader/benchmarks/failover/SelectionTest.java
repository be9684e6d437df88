package io.ringleader.benchmarks.failover;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class SelectionTest {
  private static Set<Cell> cells(String... arguments) {
    return CommandLine.populateCommand(new Selection(), arguments).cells();
  }

  @Test
  void theDefaultRunHasEveryCellThatATargetNeeds() {
    Map<Metric, Double> ones =
        Arrays.stream(Metric.values()).collect(Collectors.toMap(metric -> metric, unused -> 1.0));
    List<Trial> trials = cells().stream().map(cell -> Trials.measuring(cell, ones)).toList();

    assertThat(trials).hasSize(27);
    assertThat(Targets.of(trials)).extracting(Target::verdict).doesNotContain("not run");
  }

  @Test
  void aChoiceRunsOnlyWhatWasChosen() {
    assertThat(cells("--systems", "available", "--signals", "kill"))
        .containsExactly(new Cell(Subject.AVAILABLE, Fault.KILL, 3, 1_000));
  }

  @Test
  void readsChoicesAsPeopleTypeThem() {
    assertThat(
            cells(
                "--systems= JGroups-Raft , fenced,fenced,",
                "--signals=SIGSTOP,",
                "--members= 5, ",
                "--timeout=2 S"))
        .containsExactly(
            new Cell(Subject.JGROUPS_RAFT, Fault.STOP, 5, 2_000),
            new Cell(Subject.FENCED, Fault.STOP, 5, 2_000));
  }

  @Test
  void aSystemThatKeepsItsOwnTimeoutRunsOnce() {
    assertThat(cells("--systems=ratis,exclusive", "--signals=stop", "--timeout=200ms,1s"))
        .extracting(Cell::label)
        .containsExactly("ratis", "exclusive", "exclusive, 200 ms timeout");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --systems=etcd                 | 'etcd' is not one of [floor, jgroups,
          --signals=hup                  | 'hup' is not one of [kill, stop, term, none]
          --members=2                    | --members is 2: choose from 3
          --members=51                   | --members is 51
          --members=many                 | 'many' is not
          --timeout=50ms                 | --timeout is 50ms: choose at least 200ms
          --timeout=1000                 | '1000' is not a positive duration such as 200ms
          --systems=floor --signals=stop | Nothing to run
          """,
      quoteCharacter = '"')
  void aBadChoiceNamesItsCause(String arguments, String message) {
    assertThatThrownBy(() -> cells(arguments.split(" ", -1))).hasMessageContaining(message);
  }
}
