package io.ringleader.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Runs a bean's method, usually a {@code @Scheduled} one, only on the leader. On any other member
 * the call returns at once.
 *
 * <p>A running call is interrupted when the term ends, and a hand-over waits for it for up to the
 * drain timeout. {@link CurrentLeadership#get()} gives the method its fencing token. <b>A run that
 * is due during a failover may be skipped or repeated.</b>
 *
 * <p>The method must return {@code void}. Start-up fails if it is private, final, static, {@code
 * Async}, a lifecycle callback or called by its own class, or if Ringleader is disabled.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.ANNOTATION_TYPE})
public @interface LeaderOnly {
  /**
   * Names the election, in which this member then campaigns. Placeholders are resolved.
   *
   * @return the name, or nothing for {@code ringleader.default-election}
   */
  String value() default "";
}
