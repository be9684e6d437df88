package io.ringleader.internal.fuzz;

import io.ringleader.internal.store.StateFile;
import io.ringleader.internal.wire.Samples;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Runs the fuzz targets on seeded mutations of sound input, which it also leaves for Jazzer. */
class MutationTest {
  private static final long SEED = Long.getLong("seed", 1);

  @Test
  void noFrameUpsetsTheReaderOrTheStateMachine() throws Exception {
    for (byte[] mutant : mutants("frames", Samples.bytes())) {
      FrameFuzzer.fuzzerTestOneInput(mutant);
    }
  }

  @Test
  void noStateFileIsMisread() throws IOException {
    mutants("state", new StateFile("orders", "a", 42).toBytes())
        .forEach(StateFileFuzzer::fuzzerTestOneInput);
  }

  private static List<byte[]> mutants(String corpus, byte[] sound) throws IOException {
    System.out.println("MutationTest: " + corpus + " with seed " + SEED);
    Files.write(Files.createDirectories(Path.of("target", "fuzz", corpus)).resolve("sound"), sound);
    Random random = new Random(SEED);
    List<byte[]> mutants = new ArrayList<>(List.of(sound));
    for (int i = 0; i < 5000; i++) {
      byte[] mutant =
          Arrays.copyOf(sound, i % 10 == 0 ? 1 + random.nextInt(sound.length) : sound.length);
      for (int changes = random.nextInt(4); changes >= 0; changes--) {
        mutant[random.nextInt(mutant.length)] = (byte) random.nextInt(256);
      }
      mutants.add(mutant);
    }
    return mutants;
  }
}
