/** {@code weft pingpong}: either side of C libfabric's {@code fi_pingpong}, through the public API. */
@NullMarked
package dev.weft.cli.pingpong;

import org.jspecify.annotations.NullMarked;
