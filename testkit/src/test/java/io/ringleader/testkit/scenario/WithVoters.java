package io.ringleader.testkit.scenario;

import io.ringleader.Guarantee.Kind;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Runs a test once for each kind of guarantee that has voters. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
@ParameterizedTest
@EnumSource(
    value = Kind.class,
    names = {"FENCED", "EXCLUSIVE"})
@interface WithVoters {}
