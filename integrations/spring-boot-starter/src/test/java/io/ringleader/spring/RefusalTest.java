package io.ringleader.spring;

import static io.ringleader.spring.Fixtures.report;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.ringleader.Leadership;
import io.ringleader.spring.elsewhere.HiddenJob;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.mockito.Mockito;
import org.springframework.beans.factory.InitializingBean;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.boot.Banner;
import org.springframework.boot.CommandLineRunner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.core.PriorityOrdered;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;

/** Every use of the annotation that would run on followers too must fail start-up. */
@SuppressWarnings({"UnusedMethod", "UnusedVariable"})
class RefusalTest extends SimulatedTest {
  static class Plain {
    @LeaderOnly
    public void run() {}
  }

  static class Private {
    @LeaderOnly
    private void run() {}
  }

  static class InheritsPrivate extends Private {}

  static class Final {
    @LeaderOnly
    public final void run() {}
  }

  static class Static {
    @LeaderOnly
    public static void run() {}
  }

  static final class FinalClass extends Plain {}

  static class OtherPackage extends HiddenJob {}

  static class Reactive {
    @LeaderOnly
    public Flow.Publisher<Void> run() {
      return subscriber -> {};
    }
  }

  static class Deferred {
    @LeaderOnly
    public CompletableFuture<Void> run() {
      return new CompletableFuture<>();
    }
  }

  static class AsyncMethod {
    @Async
    @LeaderOnly
    public void run() {}
  }

  @Async
  static class AsyncClass extends Plain {}

  static class WantsLeadership {
    @Scheduled(fixedDelay = 1000)
    @LeaderOnly
    public void run(Leadership leadership) {}
  }

  static class Initializes {
    @PostConstruct
    @LeaderOnly
    public void run() {}
  }

  static class Destroys {
    @PreDestroy
    @LeaderOnly
    public void run() {}
  }

  static class Initializing implements InitializingBean {
    @Override
    @LeaderOnly
    public void afterPropertiesSet() {}
  }

  static class Migration implements CommandLineRunner {
    @Override
    @LeaderOnly
    public void run(String... arguments) {}
  }

  static class Injected {
    @Autowired
    @LeaderOnly
    public void run(Environment environment) {}
  }

  static class CallsItself extends Plain {
    @Scheduled(fixedDelay = 1000)
    public void tick() {
      run();
    }
  }

  static class RefersToItself extends Plain {
    public Runnable task() {
      return this::run;
    }
  }

  static class CallsFromInnerClass extends Plain {
    class Inner {
      void tick() {
        run();
      }
    }
  }

  static class CallsAcrossElections extends Plain {
    @LeaderOnly("reports")
    public void report() {
      run();
    }
  }

  abstract static class Template<T> {
    public void tick(T item) {
      run(item);
    }

    abstract void run(T item);
  }

  static class CalledByTemplate extends Template<String> {
    @Override
    @LeaderOnly
    void run(String item) {}
  }

  static class UnknownPlaceholder {
    @LeaderOnly("${nowhere}")
    public void run() {}
  }

  static Stream<Arguments> misuses() {
    return Stream.of(
        arguments(Private.class, "Private.run() is private"),
        arguments(InheritsPrivate.class, "Private.run() is private"),
        arguments(Final.class, "Final.run() is final"),
        arguments(Static.class, "Static.run() is static"),
        arguments(FinalClass.class, "is in the final class"),
        arguments(OtherPackage.class, "HiddenJob.run() is package-private"),
        arguments(Reactive.class, "returns Publisher"),
        arguments(Deferred.class, "returns CompletableFuture"),
        arguments(AsyncMethod.class, "is @Async"),
        arguments(AsyncClass.class, "is @Async"),
        arguments(WantsLeadership.class, "CurrentLeadership.get()"),
        arguments(Initializes.class, "lifecycle callback"),
        arguments(Destroys.class, "lifecycle callback"),
        arguments(Initializing.class, "lifecycle callback"),
        arguments(Migration.class, "would run nowhere"),
        arguments(Injected.class, "lifecycle callback"),
        arguments(CallsItself.class, "CallsItself.tick() in its own class"),
        arguments(RefersToItself.class, "in its own class"),
        arguments(CallsFromInnerClass.class, "Inner.tick() in its own class"),
        arguments(CallsAcrossElections.class, "report() in its own class"),
        arguments(CalledByTemplate.class, "Template.tick() in its own class"),
        arguments(UnknownPlaceholder.class, "Could not resolve placeholder 'nowhere'"));
  }

  @ParameterizedTest
  @MethodSource("misuses")
  void failsStartUp(Class<?> bean, String reason) {
    runner
        .withBean(bean)
        .run(
            context ->
                assertThat(report(context.getStartupFailure())).contains("@LeaderOnly", reason));
  }

  @Test
  void aLazyBeanFailsStartUpToo() {
    runner
        .withBean(Final.class, Final::new, definition -> definition.setLazyInit(true))
        .run(context -> assertThat(report(context.getStartupFailure())).contains("is final"));
  }

  @Test
  void aRegisteredInstanceHasNoProxy() {
    runner
        .withInitializer(context -> context.getBeanFactory().registerSingleton("job", new Plain()))
        .run(context -> assertThat(report(context.getStartupFailure())).contains("'job', which"));
  }

  record EarlyPostProcessor(Plain dependency) implements BeanPostProcessor, PriorityOrdered {
    @Override
    public int getOrder() {
      return 0;
    }
  }

  @Test
  void aPostProcessorsDependencyHasNoProxy() {
    runner
        .withBean("job", Plain.class)
        .withBean(
            EarlyPostProcessor.class,
            (Supplier<EarlyPostProcessor>) null,
            definition ->
                definition
                    .getConstructorArgumentValues()
                    .addGenericArgumentValue(new RuntimeBeanReference("job")))
        .run(context -> assertThat(report(context.getStartupFailure())).contains("'job', which"));
  }

  @Test
  void failsWhenTheStarterIsDisabled() {
    runner
        .withPropertyValues("ringleader.enabled=false")
        .withBean(Plain.class)
        .run(
            context ->
                assertThat(report(context.getStartupFailure()))
                    .contains("ringleader.enabled is false"));
  }

  @Test
  void failsWithoutTheAutoConfiguration() {
    SpringApplicationBuilder application =
        new SpringApplicationBuilder(Plain.class)
            .web(WebApplicationType.NONE)
            .bannerMode(Banner.Mode.OFF);

    assertThat(report(catchThrowable(application::run)))
        .contains("RingleaderAutoConfiguration is not applied");
  }

  static class Innocent extends Plain implements Runnable {
    @Override
    public void run() {
      super.run();
    }

    @LeaderOnly
    public void sameElection() {
      run();
    }

    public void runAnother(Runnable another) {
      another.run();
    }
  }

  @Test
  void acceptsCallsThatAreGuardedAlreadyOrGoElsewhere() {
    runner.withBean(Innocent.class).run(context -> assertThat(context).hasNotFailed());
  }

  @Test
  void acceptsATestsMock() {
    runner
        .withPropertyValues("ringleader.enabled=false")
        .withInitializer(
            context -> context.getBeanFactory().registerSingleton("job", Mockito.mock(Plain.class)))
        .run(context -> assertThat(context).hasNotFailed());
  }
}
