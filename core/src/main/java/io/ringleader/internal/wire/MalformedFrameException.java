package io.ringleader.internal.wire;

/** A frame that must be dropped whole. The message never quotes the frame's text. */
public final class MalformedFrameException extends Exception {
  private static final long serialVersionUID = 1;

  MalformedFrameException(String why) {
    super(why, null, false, false);
  }
}
