package io.ringleader.internal.runtime;

import io.ringleader.internal.Settings;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.helpers.NOPLogger;

/** Logs from a thread of its own, so that a slow appender delays no heartbeat or callback. */
final class Log {
  private static final Logger LOGGER = LoggerFactory.getLogger("io.ringleader");
  private static final int MAX_WAITING_LINES = 10_000;

  private final Logger logger;
  private final SerialQueue queue;
  private final String prefix;

  Log(Host host, Settings settings) {
    this(LOGGER, host, settings.clusterName() + "/" + settings.member().name());
  }

  private Log(Logger logger, Host host, String prefix) {
    this.logger = logger;
    this.queue = new SerialQueue(host);
    this.prefix = prefix;
  }

  static Log silent(Host host) {
    return new Log(NOPLogger.NOP_LOGGER, host, "");
  }

  void info(Object text) {
    if (logger.isInfoEnabled()) {
      add(() -> logger.info("{}: {}", prefix, text));
    }
  }

  void warn(String text) {
    if (logger.isWarnEnabled()) {
      add(() -> logger.warn("{}: {}", prefix, text));
    }
  }

  void error(String text, Throwable cause) {
    if (logger.isErrorEnabled()) {
      add(() -> logger.error("{}: {}", prefix, text, cause));
    }
  }

  private void add(Runnable line) {
    if (queue.size() < MAX_WAITING_LINES) {
      queue.add(line);
    }
  }
}
