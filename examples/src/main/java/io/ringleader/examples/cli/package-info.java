/** What the commands share: reading options and reporting errors. */
@NullMarked
package io.ringleader.examples.cli;

import org.jspecify.annotations.NullMarked;
