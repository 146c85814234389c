/** The figures of status and stats as JMX beans. */
@NullMarked
package dev.weft.control.jmx;

import org.jspecify.annotations.NullMarked;
