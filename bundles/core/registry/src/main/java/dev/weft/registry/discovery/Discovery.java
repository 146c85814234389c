package dev.weft.registry.discovery;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weft.api.ApiVersion;
import dev.weft.api.Attributes;
import dev.weft.api.ErrorCode;
import dev.weft.api.Explanation;
import dev.weft.api.Explanation.Refusal;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.api.ProviderKind;
import dev.weft.api.Scope;
import dev.weft.registry.catalog.Catalog;
import dev.weft.registry.catalog.PreferredOrder;
import dev.weft.registry.catalog.ProviderFilter;
import dev.weft.registry.catalog.Registration;
import dev.weft.registry.negotiation.Checks;
import dev.weft.registry.negotiation.Mismatch;
import dev.weft.registry.negotiation.Translation;
import dev.weft.spi.Bridge;
import dev.weft.spi.Layer;
import dev.weft.spi.Multipath;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.osgi.framework.Version;

/** One call of {@code fi_getinfo}: asks each provider that may answer, and keeps the reason of each that does not. */
public final class Discovery {
    private final Catalog catalog;
    private final ProviderFilter filter;
    private final Settings settings;
    private final Calls calls;

    private Discovery(Catalog catalog, ProviderFilter filter, Settings settings, Calls calls) {
        this.catalog = catalog;
        this.filter = filter;
        this.settings = settings;
        this.calls = calls;
    }

    public static Explanation explain(
            Hints hints, Catalog catalog, ProviderFilter filter, Settings settings, Calls calls) {
        ApiVersion api = hints.apiVersion();
        if (api != null && ApiVersion.CURRENT.isBefore(api)) {
            throw new FabricException(
                    ErrorCode.NOT_IMPLEMENTED,
                    "the hints ask for API " + api + ", and the newest here is " + ApiVersion.CURRENT);
        }
        leastVersion(hints);
        ProviderFilter applied = hints.scope() == Scope.UNFILTERED ? ProviderFilter.NONE : filter;
        return new Discovery(catalog, applied, settings, calls).explain(hints);
    }

    /** The offers for {@link Offer#paths}, the best first. No layering rule stands between them and what lies on them. */
    public static Explanation paths(
            Hints hints, Catalog catalog, ProviderFilter filter, Settings settings, Calls calls) {
        List<Registration> others = new ArrayList<>();
        ProviderFilter limit = filter;
        for (Registration each : catalog.all()) {
            if (each.plugin() instanceof Multipath) {
                limit = limit.beneath(each.name());
            } else {
                others.add(each);
            }
        }
        Explanation found = explain(hints, catalog.only(others), limit, settings, calls);
        return new Explanation(PreferredOrder.ofPaths(found.offers()), found.refusals());
    }

    /** The core providers that hints ask for by name or, if they name none, that the filter does. */
    public static List<String> coresNamed(Hints hints, ProviderFilter filter) {
        List<String> named = cores(Request.parse(hints.provider(), false).stack());
        return named.isEmpty() ? cores(filter.wanted()) : named;
    }

    private static List<String> cores(List<String> names) {
        return names.stream()
                .filter(name -> Registration.kindOf(name) == ProviderKind.CORE)
                .toList();
    }

    private Explanation explain(Hints hints) {
        Request request = Request.parse(hints.provider(), hints.scope() == Scope.CORE);
        List<Refusal> refusals = new ArrayList<>(unknownNames(request));
        List<Offer> offers = new ArrayList<>();
        for (Registration provider : catalog.all()) {
            boolean inScope = provider.kind() != ProviderKind.HOOK
                    && (provider.kind() == ProviderKind.OFFLOAD) == (hints.scope() == Scope.OFFLOAD);
            if (inScope) {
                offers.addAll(ask(provider, request, hints, false, refusals));
            } else if (request.stack().contains(provider.name())) {
                refusals.add(new Refusal(
                        provider.name(),
                        "a provider of the kind " + provider.kind() + " makes no offers in the scope "
                                + hints.scope()));
            }
        }
        if (hints.scope() == Scope.ORDINARY) {
            Predicate<Offer> unwanted = offer -> offer.paths() == null && !filter.keeps(offer.provider());
            offers.stream()
                    .filter(unwanted)
                    .map(Offer::provider)
                    .distinct()
                    .forEach(stack -> refusals.add(new Refusal(stack, filter.verdict())));
            offers.removeIf(unwanted);
        }
        return new Explanation(PreferredOrder.refine(offers), refusals);
    }

    /** To exclude a provider that Weft knows of but lacks is no mistake. */
    private List<Refusal> unknownNames(Request request) {
        Stream<String> wanted = Stream.concat(request.stack().stream(), filter.wanted().stream());
        Stream<String> unwanted = Stream.concat(request.excluded().stream(), filter.mentioned().stream());
        return Stream.concat(wanted, unwanted.filter(name -> !PreferredOrder.knows(name)))
                .distinct()
                .filter(name -> !catalog.names().contains(name))
                .map(name -> new Refusal(name, catalog.absenceOf(name)))
                .toList();
    }

    private List<Offer> ask(
            Registration provider, Request request, Hints hints, boolean forLayer, List<Refusal> refusals) {
        String hidden = catalog.hiddenBecause(provider, filter);
        if (hidden != null) {
            boolean chosen =
                    catalog.named(provider.name()).filter(provider::equals).isPresent();
            refusals.add(new Refusal(chosen ? provider.name() : provider.toString(), hidden));
            return List.of();
        }
        try {
            String objection = request.objectionTo(provider, catalog);
            if (objection != null) {
                throw declined(objection);
            } else if (!(provider.plugin() instanceof Provider || provider.plugin() instanceof Layer)) {
                throw declined("it has no endpoints of its own; Registry.openCollectives puts it over any");
            }
            ApiVersion api = agreeOnBasics(provider, hints);
            if (provider.plugin() instanceof Multipath multipath) {
                return Sifting.sift(
                        provider, overPaths(provider, multipath, request, hints), hints, api, refusals::add);
            }
            List<Offer> possible = provider.plugin() instanceof Layer layer
                    ? overCores(provider, layer, request.beneath(provider.name()), hints, api)
                    : call(provider, () -> offersOf(provider, request, hints, forLayer));
            return Sifting.sift(provider, possible, hints, api, refusals::add);
        } catch (FabricException e) {
            refusals.add(new Refusal(provider.name(), e.getMessage()));
            return List.of();
        }
    }

    private List<Offer> offersOf(Registration registration, Request request, Hints hints, boolean forLayer) {
        Provider provider = (Provider) requireNonNull(registration.plugin());
        if (!(provider instanceof Bridge)
                && provider.answersOnlyByName(settings)
                && !request.stack().contains(registration.name())
                && !filter.wanted().contains(registration.name())) {
            throw declined("answers only when it is named");
        }
        return List.copyOf(forLayer ? provider.offersToLayers(hints, settings) : provider.offers(hints, settings));
    }

    /** Returns the version of the API whose rules apply. */
    private static ApiVersion agreeOnBasics(Registration provider, Hints hints) {
        ApiVersion newest = Collections.min(List.of(provider.apiVersion(), ApiVersion.CURRENT));
        ApiVersion api = requireNonNullElse(hints.apiVersion(), newest);
        if (newest.isBefore(api)) {
            throw declined("API version: asked " + api + ", offers " + newest);
        } else if (provider.version().compareTo(leastVersion(hints)) < 0) {
            throw declined("provider version: asked " + hints.providerVersion() + ", offers " + provider.version());
        } else if (Checks.asksForDeviceMemory(hints.attributes())) {
            throw declined(
                    "device memory (FI_HMEM) is not supported: Weft moves only buffers that the JVM can address");
        }
        return api;
    }

    private List<Offer> overCores(Registration provider, Layer layer, Request request, Hints hints, ApiVersion api) {
        Attributes atBest = call(provider, () -> Translation.atBest(layer.gives(settings)));
        List<Mismatch> mismatches = Checks.mismatches(atBest, hints.attributes(), api);
        if (!mismatches.isEmpty()) {
            throw declined(Mismatch.describe(mismatches));
        }
        Hints beneath = call(provider, () -> Translation.down(hints, layer.needs(hints.attributes(), settings)));
        List<Refusal> refusals = new ArrayList<>();
        List<Offer> cores = new ArrayList<>();
        for (Registration core : catalog.all()) {
            if (core.kind() != ProviderKind.HOOK && request.concerns(core)) {
                cores.addAll(ask(core, request, beneath, true, refusals));
            }
        }
        if (cores.isEmpty()) {
            throw declined("it has nothing to lie on " + refusals);
        }
        return call(
                provider,
                () -> cores.stream()
                        .map(core -> Translation.up(core, layer.givesOver(core.attributes(), settings)))
                        .toList());
    }

    private List<Offer> overPaths(Registration provider, Multipath multipath, Request request, Hints hints) {
        if (!request.stack().contains(provider.name()) && !filter.wanted().contains(provider.name())) {
            throw declined("answers only when it is named");
        }
        List<Offer> offers = new ArrayList<>();
        for (Offer offer : call(provider, () -> List.copyOf(multipath.offers(hints, settings)))) {
            Hints beneath = Translation.ofPaths(
                    requireNonNull(offer.paths()),
                    request.beneath(provider.name()).text(),
                    hints);
            Explanation found = paths(beneath, catalog, filter, settings, calls);
            if (found.offers().isEmpty()) {
                throw declined("it has no path " + found.refusals());
            }
            offers.add(Translation.overPaths(offer, beneath, found.offers()));
        }
        return offers;
    }

    /** A provider whose parameters are not all sound declines now, rather than fail when an endpoint is opened. */
    private <T> T call(Registration provider, Supplier<T> question) {
        return calls.into(provider.id(), () -> {
            provider.parameters().forEach(settings::get);
            return question.get();
        });
    }

    private static Version leastVersion(Hints hints) {
        try {
            return Version.parseVersion(hints.providerVersion());
        } catch (IllegalArgumentException _) {
            throw new FabricException(
                    ErrorCode.INVALID,
                    "the provider version must be like 1.2 or 1.2.3.rc1, not '" + hints.providerVersion() + "'");
        }
    }

    private static FabricException declined(String reason) {
        return new FabricException(ErrorCode.NO_MATCH, reason);
    }
}
