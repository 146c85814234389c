/** Installs and removes bundles, for programs and for the folders of {@code FI_PROVIDER_PATH}. */
@NullMarked
package dev.weft.registry.deploy;

import org.jspecify.annotations.NullMarked;
