/** The JGroups stack that keeps the membership view, and JGroups' discovery protocols. */
@NullMarked
package io.ringleader.jgroups.internal.stack;

import org.jspecify.annotations.NullMarked;
