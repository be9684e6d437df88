package io.ringleader.spring;

import org.jspecify.annotations.Nullable;

/** A fault in the application's properties or annotations. Its message has the cause and cure. */
final class SetupException extends IllegalStateException {
  private static final long serialVersionUID = 1L;

  SetupException(String message) {
    this(message, null);
  }

  SetupException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
