package io.ringleader.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One run of the jar, as from a terminal. Standard output and error are merged. */
final class JarRun implements AutoCloseable {
  static final Duration PATIENCE = Duration.ofMinutes(2);

  private final Path output;
  private final Process process;

  /** Starts the jar, which keeps its temporary files in {@code directory}/tmp. */
  JarRun(Path directory, String... args) throws IOException {
    output = Files.createTempFile(directory, "output", ".txt");
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.add("-XX:TieredStopAtLevel=1");
    command.add("-Djava.io.tmpdir=" + Files.createDirectories(directory.resolve("tmp")));
    command.addAll(List.of("-jar", System.getProperty("examples.jar")));
    command.addAll(List.of(args));
    process =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
  }

  ProcessHandle handle() {
    return process.toHandle();
  }

  String output() throws IOException {
    return Files.readString(output);
  }

  void type(String line) throws IOException {
    process.getOutputStream().write((line + "\n").getBytes(UTF_8));
    process.getOutputStream().flush();
  }

  void closeInput() throws IOException {
    process.getOutputStream().close();
  }

  /** Waits until the output has these texts, in this order. */
  void awaitOutput(String... texts) throws IOException {
    Pattern pattern =
        Pattern.compile(
            Stream.of(texts).map(Pattern::quote).collect(joining(".*")), Pattern.DOTALL);
    await().atMost(PATIENCE).until(() -> !process.isAlive() || pattern.matcher(output()).find());
    assertThat(output()).containsPattern(pattern);
  }

  int awaitExit() {
    await().atMost(PATIENCE).until(() -> !process.isAlive());
    return process.exitValue();
  }

  @Override
  public void close() {
    process.destroy();
    awaitExit();
  }
}
