/** Times the messenger beside Netty. */
@NullMarked
package dev.weft.benchmarks;

import org.jspecify.annotations.NullMarked;
