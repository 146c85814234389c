package dev.weft.api;

import java.util.List;

/**
 * All that one discovery found out.
 *
 * @param offers those that meet the hints, the best first
 * @param refusals why the others do not
 */
public record Explanation(List<Offer> offers, List<Refusal> refusals) {
    public Explanation {
        offers = List.copyOf(offers);
        refusals = List.copyOf(refusals);
    }

    /** Why a provider, or one of its domains, is not offered: "inject size: asked 8192, offers 4096". */
    public record Refusal(String provider, String reason) {
        @Override
        public String toString() {
            return provider + ": " + reason;
        }
    }
}
