package io.ringleader.internal;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The rules for names that users choose. */
public final class Names {
  private Names() {}

  /** Returns the name without surrounding spaces, or says what is wrong with the setting. */
  public static String clean(String setting, @Nullable String typed) {
    String name = typed == null ? "" : typed.strip();
    checkArgument(!name.isEmpty(), "%s is empty; give it at least one character", setting);
    int bytes = name.getBytes(UTF_8).length;
    checkArgument(
        bytes <= Limits.NAME_BYTES,
        "%s is %s bytes long; shorten it to at most %s bytes of UTF-8",
        setting,
        bytes,
        Limits.NAME_BYTES);
    String printable = printable(name);
    checkArgument(
        printable.equals(name), "%s '%s' has control characters; remove them", setting, printable);
    return name;
  }

  /** Returns whether a name from the network could have come from {@link #clean}. */
  public static boolean isClean(String name) {
    try {
      return clean("name", name).equals(name);
    } catch (IllegalArgumentException e) {
      return false;
    }
  }

  /** Returns the form in which member names are compared. */
  public static String fold(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  /** Escapes whatever could forge a log line or steer a terminal. */
  public static String printable(String text) {
    StringBuilder out = new StringBuilder(text.length());
    for (int i = 0; i < text.length(); ) {
      int codePoint = text.codePointAt(i);
      if (isUnprintable(codePoint)) {
        out.append(String.format("\\u%04x", codePoint));
      } else {
        out.appendCodePoint(codePoint);
      }
      i += Character.charCount(codePoint);
    }
    return out.toString();
  }

  // Fixed ranges, not Unicode categories: members on different JDKs must agree on what is a name.
  private static boolean isUnprintable(int codePoint) {
    return Character.isISOControl(codePoint)
        || (codePoint >= 0x2028 && codePoint <= 0x202e)
        || (codePoint >= 0x2066 && codePoint <= 0x2069)
        || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE);
  }
}
