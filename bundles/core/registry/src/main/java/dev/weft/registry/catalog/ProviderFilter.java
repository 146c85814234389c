package dev.weft.registry.catalog;

import dev.weft.api.ProviderKind;
import dev.weft.spi.NameFilter;
import dev.weft.spi.ParameterType;
import java.util.List;

/**
 * The value of {@code FI_PROVIDER}, which is applied twice: to providers before discovery, and to stacks after it.
 *
 * @param cited the parameter as it was set, for a message
 */
public record ProviderFilter(NameFilter list, String cited) {
    public static final ProviderFilter NONE = new ProviderFilter(NameFilter.ALL, "");

    /**
     * A list of wanted names concerns core providers only, and wants the core of each stack in it. A list of unwanted
     * names concerns every kind, and a stack in it says nothing against its core.
     */
    public boolean admits(Registration provider) {
        if (list.negated()) {
            return list.passes(provider.name());
        }
        return provider.kind() != ProviderKind.CORE || list.passesIf(listed -> startsWith(listed, provider.name()));
    }

    /** A name in the list also stands for every stack that is built on it. */
    public boolean keeps(String stack) {
        return list.passesIf(listed -> startsWith(stack, listed));
    }

    /** What limits the paths of the provider with this name. A list of that name alone allows all. */
    public ProviderFilter beneath(String name) {
        List<String> rest = list.names().stream()
                .filter(listed -> !listed.equals(name))
                .map(listed -> list.negated() ? listed : listed.replace(";" + name, ""))
                .toList();
        return new ProviderFilter(new NameFilter(rest, list.negated()), cited);
    }

    public boolean excludes(String name) {
        return list.negated() && !list.passes(name);
    }

    /** The providers that the list asks for. */
    public List<String> wanted() {
        return list.negated() ? List.of() : mentioned();
    }

    /** Every provider that the list mentions. */
    public List<String> mentioned() {
        return list.names().stream()
                .flatMap(stack -> ParameterType.split(stack, ";").stream())
                .distinct()
                .toList();
    }

    public String verdict() {
        return "left out by " + cited + "=" + list;
    }

    private static boolean startsWith(String stack, String base) {
        return (stack + ";").startsWith(base + ";");
    }
}
