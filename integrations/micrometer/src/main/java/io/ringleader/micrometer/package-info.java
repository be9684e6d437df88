/** Micrometer meters for a cluster and its elections. */
@NullMarked
package io.ringleader.micrometer;

import org.jspecify.annotations.NullMarked;
