package io.ringleader.spring;

import io.ringleader.LeaderListener;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Chooses the election of a {@link LeaderListener} bean, on its class or its {@code @Bean} method.
 * Without this, the bean listens to {@code ringleader.default-election}.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface ListensTo {
  /**
   * Names the election, in which this member then campaigns. Placeholders are resolved.
   *
   * @return the name
   */
  String value();
}
