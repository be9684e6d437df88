/** Leader election for Spring Boot. Start at {@link io.ringleader.spring.LeaderOnly}. */
@NullMarked
package io.ringleader.spring;

import org.jspecify.annotations.NullMarked;
