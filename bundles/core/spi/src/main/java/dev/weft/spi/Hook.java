package dev.weft.spi;

import dev.weft.api.Offer;
import org.osgi.annotation.versioning.ConsumerType;

/** Sees the calls on the endpoints that {@code FI_HOOK} puts it on. Its name usually starts with {@code ofi_hook_}. */
@ConsumerType
public interface Hook extends Plugin {
    /** A driver that leads to {@code next}. It is dropped, or made anew, when the hooks of the endpoint change. */
    EndpointDriver attach(EndpointDriver next, Offer offer);
}
