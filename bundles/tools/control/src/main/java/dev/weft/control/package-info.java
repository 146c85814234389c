/** The commands that show and steer a running fabric, with their socket and JMX beans. */
@NullMarked
package dev.weft.control;

import org.jspecify.annotations.NullMarked;
