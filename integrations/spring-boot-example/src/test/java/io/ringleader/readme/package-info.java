/** The README's Spring Boot program. It is compiled here, and run by .ci/new-user. */
package io.ringleader.readme;
