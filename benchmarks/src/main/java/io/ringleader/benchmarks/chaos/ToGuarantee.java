package io.ringleader.benchmarks.chaos;

import com.google.common.base.Enums;
import io.ringleader.Guarantee;
import java.util.Locale;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a guarantee's name, whatever its letter case and the spaces around it. */
public final class ToGuarantee implements ITypeConverter<Guarantee.Kind> {
  @Override
  public Guarantee.Kind convert(String text) {
    return Enums.getIfPresent(Guarantee.Kind.class, text.strip().toUpperCase(Locale.ROOT))
        .toJavaUtil()
        .orElseThrow(
            () ->
                new TypeConversionException(
                    "'" + text + "' is not one of available, fenced and exclusive"));
  }
}
