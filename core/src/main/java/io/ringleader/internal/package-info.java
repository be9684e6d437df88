/** Not part of the API: anything here may change in any release. */
@NullMarked
package io.ringleader.internal;

import org.jspecify.annotations.NullMarked;
