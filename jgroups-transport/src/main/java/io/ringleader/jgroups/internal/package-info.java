@NullMarked
package io.ringleader.jgroups.internal;

import org.jspecify.annotations.NullMarked;
