/** Starts Ringleader over JGroups: see {@link io.ringleader.jgroups.JGroupsCluster}. */
@NullMarked
package io.ringleader.jgroups;

import org.jspecify.annotations.NullMarked;
