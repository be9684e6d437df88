/**
 * The sockets under the JGroups stack. JGroups' own TCP transport shakes hands on its accepting
 * thread, loses frames when two members connect at once, blocks behind a frozen peer and cannot
 * tell a refusal from a timeout. Nothing here depends on JGroups, so an election need not wait for
 * it to load.
 */
@NullMarked
package io.ringleader.jgroups.internal.link;

import org.jspecify.annotations.NullMarked;
