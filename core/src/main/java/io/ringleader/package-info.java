/** Leader election for a clustered application. Start at {@link io.ringleader.Cluster}. */
@NullMarked
package io.ringleader;

import org.jspecify.annotations.NullMarked;
