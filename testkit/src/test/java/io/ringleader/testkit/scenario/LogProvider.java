package io.ringleader.testkit.scenario;

import java.util.function.Consumer;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/** This module's SLF4J back end: off, unless a test has installed an appender. */
public final class LogProvider implements SLF4JServiceProvider {
  private static volatile Consumer<String> appender;

  /** Sends each line, with its level first and its exception last, here. Null turns logging off. */
  static void setAppender(Consumer<String> lines) {
    appender = lines;
  }

  @Override
  public ILoggerFactory getLoggerFactory() {
    return name -> new Forwarder();
  }

  @Override
  public IMarkerFactory getMarkerFactory() {
    return new BasicMarkerFactory();
  }

  @Override
  public MDCAdapter getMDCAdapter() {
    return new NOPMDCAdapter();
  }

  @Override
  public String getRequestedApiVersion() {
    return "2.0";
  }

  @Override
  public void initialize() {}

  private static final class Forwarder extends LegacyAbstractLogger {
    private static final long serialVersionUID = 1;

    @Override
    public boolean isTraceEnabled() {
      return false;
    }

    @Override
    public boolean isDebugEnabled() {
      return false;
    }

    @Override
    public boolean isInfoEnabled() {
      return appender != null;
    }

    @Override
    public boolean isWarnEnabled() {
      return appender != null;
    }

    @Override
    public boolean isErrorEnabled() {
      return appender != null;
    }

    @Override
    protected String getFullyQualifiedCallerName() {
      return null;
    }

    @Override
    protected void handleNormalizedLoggingCall(
        Level level, Marker marker, String pattern, Object[] arguments, Throwable thrown) {
      String text = MessageFormatter.basicArrayFormat(pattern, arguments);
      appender.accept(level + " " + text + (thrown == null ? "" : ": " + thrown));
    }
  }
}
