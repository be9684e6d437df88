package io.ringleader.benchmarks.jvm;

import static com.google.common.base.Preconditions.checkState;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A process that this JVM started. None outlives this JVM's shutdown, not even a frozen one. */
public final class ChildJvm implements AutoCloseable {
  private static final Set<Process> running = new HashSet<>();
  private static boolean shuttingDown;

  static {
    Runtime.getRuntime().addShutdownHook(new Thread(ChildJvm::killAll, "kill-children"));
  }

  private final String name;
  private final Process process;
  private final int pid;

  private ChildJvm(String name, Process process) {
    this.name = name;
    this.process = process;
    this.pid = (int) process.pid();
  }

  /**
   * Runs a command in {@code directory}, appending its standard error to {@code <name>.log} there.
   *
   * @param command from {@link JavaCommand}, perhaps behind a wrapper that execs it
   * @param output is given each line of standard output, on a thread of this child's own
   */
  public static ChildJvm start(
      String name, List<String> command, Path directory, Consumer<String> output)
      throws IOException {
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(directory.toFile())
            .redirectError(
                ProcessBuilder.Redirect.appendTo(directory.resolve(name + ".log").toFile()));
    ChildJvm child;
    synchronized (running) {
      checkState(!shuttingDown, "the benchmark is shutting down");
      child = new ChildJvm(name, builder.start());
      running.add(child.process);
    }
    Thread reader = new Thread(() -> child.read(output), name + "-output");
    reader.setDaemon(true);
    reader.start();
    return child;
  }

  /** Whether this JVM is exiting, in which case a child's death says nothing about the child. */
  public static boolean shuttingDown() {
    synchronized (running) {
      return shuttingDown;
    }
  }

  private static void killAll() {
    synchronized (running) {
      shuttingDown = true;
      running.forEach(Process::destroyForcibly);
    }
  }

  private void read(Consumer<String> output) {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        output.accept(line);
      }
    } catch (IOException closed) {
      // Closing the child closes its pipe under this thread, which is one more way to end.
    }
  }

  public String name() {
    return name;
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** Writes a line to the child's standard input. */
  public void send(String line) throws IOException {
    Writer input = process.outputWriter(UTF_8);
    input.write(line + "\n");
    input.flush();
  }

  /**
   * Sends a signal by a direct system call.
   *
   * @return {@link System#nanoTime()} just before the call; all JVMs on a host share that clock
   */
  public long signal(Signal signal) {
    checkState(isAlive(), "%s has already exited", name);
    // Signal 0 does nothing. It keeps the linking of the native call out of the measurement.
    Libc.kill(pid, 0);
    long stampNanos = System.nanoTime();
    Libc.kill(pid, signal.number);
    return stampNanos;
  }

  /** Returns whether the child has exited within the timeout. */
  public boolean awaitExit(Duration timeout) throws InterruptedException {
    return process.waitFor(timeout.toNanos(), TimeUnit.NANOSECONDS);
  }

  /** The CPU time of all the child's threads so far. */
  public long cpuNanos() {
    return Libc.cpuNanos(pid);
  }

  public long residentKibibytes() throws IOException {
    return status("VmRSS:");
  }

  /** Counts native threads, so the JVM's own are included. */
  public long threads() throws IOException {
    return status("Threads:");
  }

  private long status(String field) throws IOException {
    for (String line : Files.readAllLines(Path.of("/proc/" + pid + "/status"))) {
      if (line.startsWith(field)) {
        return Long.parseLong(line.replaceAll("\\D", ""));
      }
    }
    throw new IOException(name + " has exited");
  }

  /** Kills the child and waits until it is gone. */
  @Override
  public void close() {
    process.destroyForcibly().onExit().join();
    synchronized (running) {
      running.remove(process);
    }
  }
}
