package io.ringleader.examples.local;

import static com.google.common.util.concurrent.Uninterruptibles.joinUninterruptibly;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/**
 * One JVM of a {@link LocalCluster}, and what it has reported. Each fault returns the {@link
 * System#nanoTime()} just before its signal.
 */
public final class MemberProcess {
  private final String name;
  private final Process process;
  private final Thread reader;
  private final Queue<Event> events = new ConcurrentLinkedQueue<>();
  private final Map<String, Event> latestByKind = new ConcurrentHashMap<>();
  private @Nullable Freezer freezer;
  private volatile boolean running = true;

  MemberProcess(String name, Process process) {
    this.name = name;
    this.process = process;
    reader = new Thread(this::readEvents, name + "-events");
    reader.setDaemon(true);
    reader.start();
  }

  /** Returns whether this operating system can freeze a process. */
  public static boolean canFreeze() {
    return Freezer.isSupported();
  }

  public String name() {
    return name;
  }

  public long pid() {
    return process.pid();
  }

  /** Returns all that this JVM has reported, in order. */
  public List<Event> events() {
    return List.copyOf(events);
  }

  /** Returns the last event of this kind. */
  public Optional<Event> latest(String kind) {
    return Optional.ofNullable(latestByKind.get(kind));
  }

  /** Returns the first event of this kind about this term. */
  public Optional<Event> first(String kind, long term) {
    return events.stream().filter(e -> e.kind().equals(kind) && e.term() == term).findFirst();
  }

  /** Makes an observer campaign. */
  public void campaign() {
    send(ChildMember.CAMPAIGN);
  }

  /** Writes a command to the child's standard input. */
  public void send(String command) {
    try {
      process.getOutputStream().write((command + "\n").getBytes(UTF_8));
      process.getOutputStream().flush();
    } catch (IOException e) {
      // The child has died, which the cluster's next wait reports along with its log.
    }
  }

  /** Sends SIGKILL. */
  public long kill() {
    running = false;
    // Unlike Process, the handle leaves the pipes open, so the last events still arrive.
    ProcessHandle handle = process.toHandle();
    long nanos = System.nanoTime();
    handle.destroyForcibly();
    return nanos;
  }

  /** Sends SIGTERM. Where there is no such thing, closing the input has the same effect. */
  public long stop() throws IOException {
    running = false;
    ProcessHandle handle = process.toHandle();
    long nanos = System.nanoTime();
    if (handle.supportsNormalTermination()) {
      handle.destroy();
    } else {
      process.getOutputStream().close();
    }
    return nanos;
  }

  /** Sends SIGSTOP. */
  public synchronized long freeze() throws IOException {
    running = false;
    freezer = new Freezer(pid());
    return freezer.freeze();
  }

  /** Sends SIGCONT. */
  public synchronized long thaw() throws IOException {
    long nanos = System.nanoTime();
    requireNonNull(freezer, "not frozen").thaw();
    freezer = null;
    running = true;
    return nanos;
  }

  /** Returns whether this JVM should be running: it has not been killed, stopped or frozen. */
  boolean isRunning() {
    return running;
  }

  Optional<Integer> exitStatus() {
    return process.isAlive() ? Optional.empty() : Optional.of(process.exitValue());
  }

  /** Forgets the last ring, so that the next one is known to be fresh. */
  void forgetRing() {
    latestByKind.remove(Event.RING);
  }

  /** Kills this JVM, frozen or not, and waits for its end and its last event. */
  synchronized void destroy() {
    kill();
    process.onExit().join();
    joinUninterruptibly(reader);
    if (freezer != null) {
      freezer.discard();
      freezer = null;
    }
  }

  private void readEvents() {
    try (BufferedReader lines = process.inputReader(UTF_8)) {
      lines.lines().map(Event::parse).flatMap(Optional::stream).forEach(this::record);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void record(Event event) {
    events.add(event);
    latestByKind.put(event.kind(), event);
  }
}
