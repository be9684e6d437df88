package io.ringleader.benchmarks.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** Runs the programs of iproute2 and nftables. */
public final class Tools {
  private Tools() {}

  /** Returns what the command printed, and throws that if it failed. */
  public static String run(List<String> command, String input) throws IOException {
    Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
    try (OutputStream stdin = process.getOutputStream()) {
      stdin.write(input.getBytes(UTF_8));
    }
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.onExit().join().exitValue() != 0) {
      throw new IOException("'" + String.join(" ", command) + "' failed: " + output.strip());
    }
    return output;
  }

  public static void require(String debianPackage, String... versionCommand) throws IOException {
    try {
      run(List.of(versionCommand), "");
    } catch (IOException e) {
      throw new IOException(
          "This command needs %s on the PATH. On Debian: apt-get install %s. (%s)"
              .formatted(versionCommand[0], debianPackage, e.getMessage()),
          e);
    }
  }
}
