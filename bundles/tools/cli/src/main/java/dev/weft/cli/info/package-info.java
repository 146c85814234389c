/** {@code weft info} and {@code weft strerror}, which follow {@code fi_info} and {@code fi_strerror}. */
@NullMarked
package dev.weft.cli.info;

import org.jspecify.annotations.NullMarked;
