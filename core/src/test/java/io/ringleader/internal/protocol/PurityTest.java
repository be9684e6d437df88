package io.ringleader.internal.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The simulator can only be trusted while the state machine is a function of its inputs. */
class PurityTest {
  private static final String IMPURE =
      "System\\.|Thread|Executor|Clock\\b|Instant|SecureRandom|new (Splittable)?Random\\(\\)|Math\\.random"
          + "|java\\.(io|net|nio\\.(file|channels))|slf4j|jgroups";

  @Test
  void theStateMachineHasNoClockThreadSocketOrUnseededRandomness() throws IOException {
    try (Stream<Path> listing =
        Files.list(Path.of("src/main/java/io/ringleader/internal/protocol"))) {
      List<Path> sources = listing.toList();
      assertThat(sources).hasSizeGreaterThan(20);
      for (Path source : sources) {
        assertThat(Files.readString(source)).as(source.toString()).doesNotContainPattern(IMPURE);
      }
    }
  }
}
