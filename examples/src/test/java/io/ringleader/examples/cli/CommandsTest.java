package io.ringleader.examples.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.ringleader.Guarantee;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine.Option;

class CommandsTest {
  @Option(names = "--time")
  Duration time;

  @Option(names = "--guarantee")
  Guarantee.Kind guarantee;

  @ParameterizedTest
  @CsvSource({"500ms, 500", "' 500 MS ', 500", "1.5s, 1500", "1m30s, 90000", "PT2S, 2000"})
  void readsDurationsAsTyped(String typed, long millis) {
    Commands.create(this).parseArgs("--time", typed);

    assertThat(time).hasMillis(millis);
  }

  @Test
  void readsGuaranteeAsTyped() {
    Commands.create(this).parseArgs("--guarantee", " Fenced ");

    assertThat(guarantee).isEqualTo(Guarantee.Kind.FENCED);
  }
}
