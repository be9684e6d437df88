package io.ringleader.spring;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.support.AopUtils;

/** Sends each call of a {@link LeaderOnly} method through its election's gate. */
final class LeaderOnlyInterceptor implements MethodInterceptor {
  private static final Logger log = LoggerFactory.getLogger(LeaderOnly.class);

  private final Function<LeaderOnlyMethod, Gate> gateOf;
  private final Map<LeaderOnlyMethod, Gate> gates = new ConcurrentHashMap<>();

  LeaderOnlyInterceptor(Function<LeaderOnlyMethod, Gate> gateOf) {
    this.gateOf = gateOf;
  }

  @Override
  public @Nullable Object invoke(MethodInvocation invocation) throws Throwable {
    Object target = invocation.getThis();
    Method called = invocation.getMethod();
    Class<?> type = target == null ? called.getDeclaringClass() : AopUtils.getTargetClass(target);
    LeaderOnlyMethod method = requireNonNull(LeaderOnlyMethod.find(called, type));
    Gate gate = gate(method);
    LeaderCall call = gate.enter();
    if (call == null) {
      log.debug("Skipping {}: this member does not lead", method);
      return null;
    }
    try {
      return invocation.proceed();
    } catch (Exception e) {
      // A scheduler would log an error on every hand-over. Other callers must learn of it.
      if (method.isScheduled() && call.wasInterrupted() && isInterruption(e)) {
        log.info("Interrupted {}: the {} has ended", method, call.leadership());
        return null;
      }
      throw e;
    } finally {
      gate.leave(call);
    }
  }

  private Gate gate(LeaderOnlyMethod method) {
    // Not computeIfAbsent: finding a gate can create beans, which can call other such methods.
    Gate gate = gates.get(method);
    if (gate == null) {
      gate = gateOf.apply(method);
      gates.put(method, gate);
    }
    return gate;
  }

  private static boolean isInterruption(Exception e) {
    return Throwables.getCausalChain(e).stream().anyMatch(InterruptedException.class::isInstance);
  }
}
