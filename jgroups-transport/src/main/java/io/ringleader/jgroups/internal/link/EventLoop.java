package io.ringleader.jgroups.internal.link;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.Closeable;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SelectableChannel;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The one thread that watches all of a member's sockets. Nothing on it may block. */
final class EventLoop implements Runnable, Consumer<SelectionKey> {
  private static final Logger log = LoggerFactory.getLogger(EventLoop.class);
  private static final int HANDSHAKE_THREADS = 4;

  interface Owner {
    void tick(long nowNanos);

    boolean isDone(long nowNanos);
  }

  /** Shared by all connections, which consume it before they return. */
  final ByteBuffer readBuffer = ByteBuffer.allocateDirect(64 * 1024);

  private final Selector selector = Selector.open();
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();
  private final ThreadPoolExecutor handshakes;
  private final Owner owner;
  private long tickNanos;
  private long nextTickNanos;

  EventLoop(Owner owner, long tickNanos, Threads threads) throws IOException {
    this.owner = owner;
    tickEvery(tickNanos);
    handshakes =
        new ThreadPoolExecutor(
            HANDSHAKE_THREADS,
            HANDSHAKE_THREADS,
            2,
            SECONDS,
            new LinkedBlockingQueue<>(),
            threads.factory("tls"));
    handshakes.allowCoreThreadTimeOut(true);
  }

  void tickEvery(long nanos) {
    tickNanos = nanos;
    nextTickNanos = System.nanoTime() + nanos;
  }

  /** Calls the handler on this loop whenever the channel is ready. */
  SelectionKey register(SelectableChannel channel, int operations, Runnable handler)
      throws ClosedChannelException {
    return channel.register(selector, operations, handler);
  }

  /** Runs a task on this loop. Any thread may call this. */
  void execute(Runnable task) {
    tasks.add(task);
    selector.wakeup();
  }

  ExecutorService handshakes() {
    return handshakes;
  }

  @Override
  public void run() {
    while (!owner.isDone(System.nanoTime())) {
      try {
        turn();
      } catch (IOException | RuntimeException | OutOfMemoryError e) {
        // Ending here would close the port, which others take for a crash of a member that lives.
        log.error("The network thread met an error and carries on", e);
      }
    }
    for (SelectionKey key : selector.keys()) {
      close(key.channel());
    }
    close(selector);
    handshakes.shutdownNow();
  }

  private void turn() throws IOException {
    selector.select(this, Math.max(1, NANOSECONDS.toMillis(nextTickNanos - System.nanoTime()) + 1));
    for (Runnable task; (task = tasks.poll()) != null; ) {
      task.run();
    }
    long nowNanos = System.nanoTime();
    if (nowNanos - nextTickNanos >= 0) {
      nextTickNanos = nowNanos + tickNanos;
      owner.tick(nowNanos);
    }
  }

  @Override
  public void accept(SelectionKey key) {
    if (key.isValid()) {
      ((Runnable) key.attachment()).run();
    }
  }

  static void close(Closeable closeable) {
    try {
      closeable.close();
    } catch (IOException e) {
      log.debug("Closing a socket failed", e);
    }
  }
}
