/**
 * Lets one renewal between two members stand for the heartbeats of all the terms that one holds.
 *
 * <p>A member gives a leader <i>supports</i>: one as its follower, and one for each name or seat
 * under which it votes. The leader offers each term once, and the answer says which supports cover
 * it. From then on a renewal extends those supports, and the term needs no work until it changes. A
 * term that is still not covered soon after it began gets heartbeats of its own, so all other rules
 * stay as they are.
 *
 * <p>Safety rests on invariant 6 of the vote layer, and on the leader counting a support only for
 * the terms that its voter has said it covers. For progress, the end of a shared term is repeated
 * until it is confirmed, since its promise would otherwise never run out.
 */
@NullMarked
package io.ringleader.internal.protocol.renewal;

import org.jspecify.annotations.NullMarked;
