package io.ringleader.example.spring;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** The example's jar in a JVM of its own, with {@link StampingJob} added. */
final class Replica {
  /** One line from the job. JVMs on one machine share the clock behind System.nanoTime(). */
  record Stamp(long nanos, String what, long term, String member) {}

  private static final HttpClient CLIENT = HttpClient.newHttpClient();

  private final int number;
  private final int webPort;
  private final int memberPort;
  private final String seeds;
  private final Path directory;
  private Process process;

  Replica(int number, int webPort, int memberPort, String seeds, Path directory) {
    this.number = number;
    this.webPort = webPort;
    this.memberPort = memberPort;
    this.seeds = seeds;
    this.directory = directory;
  }

  String name() {
    return "orders-" + number;
  }

  String url(String path) {
    return "http://127.0.0.1:" + webPort + path;
  }

  void start(int priority) throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Xmx256m",
                "-cp",
                "target/ringleader-spring-boot-example.jar",
                "-Dloader.path=target/test-classes",
                "org.springframework.boot.loader.launch.PropertiesLauncher",
                "--replica=" + number,
                "--server.port=" + webPort,
                "--spring.task.scheduling.pool.size=2",
                "--ringleader.bind=127.0.0.1:" + memberPort,
                "--ringleader.seeds=" + seeds,
                "--ringleader.priority=" + priority,
                "--ringleader.failure-timeout=4s",
                "--ringleader.drain-timeout=1m",
                "--ringleader.state-directory=" + directory.resolve(name()),
                "--stamps=" + file("stamps"))
            .redirectErrorStream(true)
            .redirectOutput(Redirect.appendTo(file("log").toFile()))
            .start();
  }

  /** Sends SIGTERM, and returns whether the JVM has ended. */
  boolean stop() throws InterruptedException {
    process.destroy();
    return process.waitFor(2, TimeUnit.MINUTES);
  }

  void kill() throws InterruptedException {
    if (process != null) {
      process.destroyForcibly().waitFor();
    }
  }

  HttpResponse<String> get(String path) throws IOException, InterruptedException {
    if (!process.isAlive()) {
      throw new IllegalStateException(name() + " has exited:\n" + log());
    }
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(url(path))).timeout(Duration.ofSeconds(30)).build();
    return CLIENT.send(request, BodyHandlers.ofString());
  }

  String log() throws IOException {
    return Files.readString(file("log"));
  }

  List<Stamp> stamps() throws IOException {
    String text = Files.exists(file("stamps")) ? Files.readString(file("stamps")) : "";
    return text.substring(0, text.lastIndexOf('\n') + 1)
        .lines()
        .map(line -> line.split(" ", -1))
        .map(word -> new Stamp(Long.parseLong(word[0]), word[1], Long.parseLong(word[2]), name()))
        .toList();
  }

  private Path file(String extension) {
    return directory.resolve(name() + "." + extension);
  }
}
