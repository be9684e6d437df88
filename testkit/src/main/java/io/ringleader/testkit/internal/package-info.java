/** The simulator under the test kit. Not part of the API: it may change in any release. */
@NullMarked
package io.ringleader.testkit.internal;

import org.jspecify.annotations.NullMarked;
