/** A Spring Boot service whose replicas share one scheduled job and redirect to their leader. */
@NullMarked
package io.ringleader.example.spring;

import org.jspecify.annotations.NullMarked;
