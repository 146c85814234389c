package dev.weft.control.verbs;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.weft.control.Answer;
import dev.weft.spi.Hook;
import dev.weft.spi.Layer;
import dev.weft.spi.Plugin;
import dev.weft.spi.Provider;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.Constants;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.wiring.BundleRevision;
import org.osgi.framework.wiring.BundleWiring;
import org.osgi.framework.wiring.FrameworkWiring;

/** The verbs {@code install}, {@code uninstall} and {@code update}. They run one at a time. */
final class Bundles {
    private static final List<String> PLUGIN_TYPES =
            List.of(Provider.class.getName(), Layer.class.getName(), Hook.class.getName());

    private final Services services;
    private final Names names;

    /** The symbolic names of what {@code install} has brought, which may go again even if it is only a library. */
    private final Set<String> brought = new HashSet<>();

    Bundles(Services services, Names names) {
        this.services = services;
        this.names = names;
    }

    synchronized Answer install(Words words) throws IOException {
        String word = words.next("a name or a jar");
        words.end();
        BundleFile jar;
        if (word.contains("/") || word.toLowerCase(Locale.ROOT).endsWith(".jar")) {
            jar = BundleFile.read(words.path(word));
        } else if (Names.match(word, names.installed()).isPresent()) {
            return change(word + " is installed already", () -> {});
        } else {
            Map<String, BundleFile> distribution = names.distribution();
            jar = requireNonNull(distribution.get(Names.match(word, distribution.keySet())
                    .orElseThrow(
                            () -> Names.unknown("provider or hook of the distribution", word, distribution.keySet()))));
        }
        List<Bundle> twins = named(jar.symbolicName());
        twins.forEach(this::checkDispensable);
        Answer answer = change(
                word + " is installed already", () -> services.installer().install(jar.withFragments()));
        if (twins.isEmpty()) {
            brought.add(jar.symbolicName());
        }
        return answer;
    }

    synchronized Answer uninstall(Words words) {
        String word = words.next("the name");
        words.end();
        String name = word.replaceFirst(":.*", "");
        String version = word.substring(name.length());
        String symbolicName = find(name).getFirst().getSymbolicName();
        String known = Names.match(name, names.installed()).orElse(symbolicName);
        return change("nothing was uninstalled", () -> services.installer().uninstall(known + version));
    }

    synchronized Answer update(Words words) throws IOException {
        String name = words.next("the name");
        Path path = words.path(words.next("the jar"));
        words.end();
        List<String> old =
                find(name).stream().map(Bundle::getSymbolicName).distinct().toList();
        BundleFile jar = BundleFile.read(path);
        if (!old.contains(jar.symbolicName())) {
            throw new IllegalArgumentException(path + " is the bundle " + jar.symbolicName() + ", but " + name + " is "
                    + String.join(" and ", old));
        }
        return change("nothing was updated", () -> services.installer().update(jar.withFragments()));
    }

    /** The bundles that a name means, if the commands may take them away. */
    private List<Bundle> find(String typed) {
        List<String> installed = names.installed();
        List<Bundle> found = named(typed.strip());
        Optional<String> plugin = Names.match(typed, installed);
        if (found.isEmpty() && plugin.isPresent()) {
            found = all().filter(bundle -> registers(bundle, plugin.get())).toList();
        }
        if (found.isEmpty()) {
            throw Names.unknown("installed provider or hook", typed, installed);
        }
        for (Bundle bundle : found) {
            checkDispensable(bundle);
            if (plugin.isEmpty() && pluginsOf(bundle).isEmpty() && !brought.contains(bundle.getSymbolicName())) {
                throw new IllegalArgumentException(
                        bundle.getSymbolicName() + " is no provider or hook, and was not installed by a command");
            }
        }
        return found;
    }

    /** The shell and the console are known by their use of this bundle's package. */
    private void checkDispensable(Bundle bundle) {
        Bundle own = services.context().getBundle();
        Stream<Bundle> frontEnds =
                own.adapt(BundleWiring.class).getProvidedWires(BundleRevision.PACKAGE_NAMESPACE).stream()
                        .map(wire -> wire.getRequirer().getBundle())
                        .filter(each -> !brought.contains(each.getSymbolicName()));
        Collection<Bundle> affected = services.context()
                .getBundle(Constants.SYSTEM_BUNDLE_LOCATION)
                .adapt(FrameworkWiring.class)
                .getDependencyClosure(List.of(bundle));
        if (Stream.concat(Stream.of(own), frontEnds).anyMatch(affected::contains)) {
            throw new IllegalArgumentException("the commands themselves need " + bundle.getSymbolicName()
                    + ", which can change only between runs");
        }
    }

    private Answer change(String ifNothing, Runnable change) {
        List<Bundle> before = all().toList();
        change.run();
        List<Bundle> after = all().toList();
        List<Bundle> came =
                after.stream().filter(each -> !before.contains(each)).toList();
        List<Bundle> went =
                before.stream().filter(each -> !after.contains(each)).toList();
        String text = Stream.of(sentence("installed ", came), sentence("uninstalled ", went))
                .filter(each -> !each.isEmpty())
                .collect(joining("; "));
        return Answer.done(
                text.isEmpty() ? ifNothing : text,
                new Fields()
                        .with("installed", dataOf(came))
                        .with("uninstalled", dataOf(went))
                        .map());
    }

    private boolean registers(Bundle bundle, String name) {
        for (ServiceReference<?> reference : pluginsOf(bundle)) {
            try {
                if (services.context().getService(reference) instanceof Plugin plugin
                        && name.equalsIgnoreCase(plugin.name())) {
                    return true;
                }
            } catch (RuntimeException | LinkageError _) {
                // The registry lists one that cannot say its name under its bundle's.
            } finally {
                services.context().ungetService(reference);
            }
        }
        return false;
    }

    private static List<ServiceReference<?>> pluginsOf(Bundle bundle) {
        return Stream.ofNullable(bundle.getRegisteredServices())
                .<ServiceReference<?>>flatMap(Stream::of)
                .filter(each -> Stream.of((String[]) each.getProperty(Constants.OBJECTCLASS))
                        .anyMatch(PLUGIN_TYPES::contains))
                .toList();
    }

    private List<Bundle> named(String symbolicName) {
        return all().filter(each -> symbolicName.equalsIgnoreCase(each.getSymbolicName()))
                .toList();
    }

    private Stream<Bundle> all() {
        return Stream.of(services.context().getBundles());
    }

    private static String sentence(String verb, List<Bundle> bundles) {
        return bundles.isEmpty()
                ? ""
                : bundles.stream()
                        .map(each -> each.getSymbolicName() + " " + each.getVersion())
                        .collect(joining(", ", verb, ""));
    }

    private static List<Map<String, @Nullable Object>> dataOf(List<Bundle> bundles) {
        return bundles.stream()
                .map(each -> new Fields()
                        .with("bundle", each.getSymbolicName())
                        .with("version", each.getVersion().toString())
                        .map())
                .toList();
    }
}
