package io.ringleader.spring;

import java.util.List;
import org.springframework.boot.context.properties.bind.BindResult;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.annotation.Condition;
import org.springframework.context.annotation.ConditionContext;
import org.springframework.core.type.AnnotatedTypeMetadata;

/**
 * On unless the first of some properties that is set says otherwise. Boot's own condition would
 * take "yes" or a typing mistake for off.
 */
abstract class Switch implements Condition {
  private final List<String> properties;

  private Switch(String... properties) {
    this.properties = List.of(properties);
  }

  @Override
  public boolean matches(ConditionContext context, AnnotatedTypeMetadata metadata) {
    Binder binder = Binder.get(context.getEnvironment());
    return properties.stream()
        .map(property -> binder.bind(property, Boolean.class))
        .filter(BindResult::isBound)
        .map(BindResult::get)
        .findFirst()
        .orElse(true);
  }

  static final class Ringleader extends Switch {
    Ringleader() {
      super("ringleader.enabled");
    }
  }

  static final class Health extends Switch {
    Health() {
      super("management.health.ringleader.enabled", "management.health.defaults.enabled");
    }
  }
}
