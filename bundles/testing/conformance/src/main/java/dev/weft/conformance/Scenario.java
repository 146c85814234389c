package dev.weft.conformance;

import dev.weft.api.Capability;
import dev.weft.api.EndpointType;
import dev.weft.api.Guarantee;
import dev.weft.api.MessageOrder;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * A test that exists only for the offers that it suits. On a class, it holds for each of that class's scenarios too. A
 * scenario with an enum as its parameter runs for each constant or, of {@link MessageOrder}, for each that is promised.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.TYPE})
@interface Scenario {
    /** The capabilities that it shows to work. */
    Capability[] needs() default {};

    /** The capabilities that it shows to be refused. */
    Capability[] lacks() default {};

    /** The guarantees whose withdrawal it shows to be as documented. */
    Guarantee[] without() default {};

    /** The types of endpoint that it is not for. */
    EndpointType[] except() default {};

    /** Whether it is only for providers whose endpoints can share contexts, which an offer says only if asked. */
    boolean sharing() default false;
}
