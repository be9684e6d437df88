package io.ringleader.internal.runtime;

import io.ringleader.internal.Settings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs from a thread of its own, so that a slow appender delays no heartbeat or callback. */
final class Log {
  private static final Logger LOGGER = LoggerFactory.getLogger("io.ringleader");
  private static final int MAX_WAITING_LINES = 10_000;

  private final SerialQueue queue;
  private final String prefix;

  Log(Host host, Settings settings) {
    this.queue = new SerialQueue(host);
    this.prefix = settings.clusterName() + "/" + settings.member().name();
  }

  void info(Object text) {
    if (LOGGER.isInfoEnabled()) {
      add(() -> LOGGER.info("{}: {}", prefix, text));
    }
  }

  void warn(String text) {
    if (LOGGER.isWarnEnabled()) {
      add(() -> LOGGER.warn("{}: {}", prefix, text));
    }
  }

  void error(String text, Throwable cause) {
    if (LOGGER.isErrorEnabled()) {
      add(() -> LOGGER.error("{}: {}", prefix, text, cause));
    }
  }

  private void add(Runnable line) {
    if (queue.size() < MAX_WAITING_LINES) {
      queue.add(line);
    }
  }
}
