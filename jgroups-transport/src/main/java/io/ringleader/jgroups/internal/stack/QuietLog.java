package io.ringleader.jgroups.internal.stack;

import org.jgroups.logging.Slf4jLogImpl;
import org.jgroups.util.Util;

/**
 * Logs what this stack's protocols say at debug level. They warn of joins that cross and of
 * messages from members that just left, which are routine here and need nothing from an operator.
 */
final class QuietLog extends Slf4jLogImpl {
  static final QuietLog INSTANCE = new QuietLog();

  private QuietLog() {
    super("io.ringleader.jgroups.membership");
  }

  /** JGroups offers only a JVM-wide switch, which would silence the application's channels too. */
  static <T> T install(T component) {
    Util.setField(Util.getField(component.getClass(), "log"), component, INSTANCE);
    return component;
  }

  @Override
  public void error(String message) {
    debug(message);
  }

  @Override
  public void error(String format, Object... arguments) {
    debug(format, arguments);
  }

  @Override
  public void error(String message, Throwable cause) {
    debug(message, cause);
  }

  @Override
  public void warn(String message) {
    debug(message);
  }

  @Override
  public void warn(String format, Object... arguments) {
    debug(format, arguments);
  }

  @Override
  public void warn(String message, Throwable cause) {
    debug(message, cause);
  }

  @Override
  public void info(String message) {
    debug(message);
  }

  @Override
  public void info(String format, Object... arguments) {
    debug(format, arguments);
  }
}
