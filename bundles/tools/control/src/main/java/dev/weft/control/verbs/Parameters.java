package dev.weft.control.verbs;

import static java.util.stream.Collectors.joining;

import dev.weft.api.HookTarget;
import dev.weft.api.ParameterInfo;
import dev.weft.api.Spelling;
import dev.weft.api.Table;
import dev.weft.control.Answer;
import dev.weft.spi.ParameterType;
import dev.weft.spi.Settings;
import java.io.File;
import java.io.IOException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The verb {@code param}. */
record Parameters(Services services, Names names) {
    private static final String UNSET = "--unset";

    Answer run(Words words) throws IOException, InterruptedException {
        boolean unset = words.option(UNSET);
        if (!unset && !words.hasMore()) {
            return list();
        }
        String typed = words.next("the parameter's name");
        String value = !unset && words.hasMore() ? words.value("the value") : null;
        words.end();
        ParameterInfo parameter = find(typed);
        if (unset) {
            new StoredSettings(services).change(parameter.name(), null);
        } else if (value != null) {
            services.registry().checkParameter(parameter.name(), value);
            new StoredSettings(services)
                    .change(parameter.name(), meaning(parameter.name(), parameter.type(), value, words));
        }
        return describe(find(typed), unset || value != null);
    }

    private Answer list() {
        List<ParameterInfo> all = services.registry().parameters();
        Table table = new Table(
                "parameters",
                List.of("name", "value", "source"),
                all.stream()
                        .map(each -> List.<Object>of(each.name(), each.value(), Fields.word(each.source())))
                        .toList());
        String problems =
                all.stream().flatMap(each -> Stream.ofNullable(each.problem())).collect(joining("\n"));
        return Answer.done(
                table + problems, all.stream().map(Parameters::dataOf).toList());
    }

    private ParameterInfo find(String typed) {
        List<ParameterInfo> all = services.registry().parameters();
        return all.stream()
                .filter(each -> Settings.isSameKey(each.name(), typed))
                .findFirst()
                .orElseThrow(() -> new IllegalArgumentException("no parameter is named '" + typed + "'"
                        + Spelling.suggestion(
                                typed,
                                all.stream()
                                        .flatMap(each -> Stream.of(each.name(), each.variable()))
                                        .toList())));
    }

    /**
     * Makes paths absolute, and refuses unknown names. A configuration may name what only other hosts have, but in a
     * command that is a slip, which could hide every provider.
     */
    private String meaning(String name, String type, String value, Words words) {
        String text = String.join("", ParameterType.split(value, ""));
        if (text.isEmpty()) {
            return text;
        } else if (type.equals(ParameterType.PATH.allowed())) {
            return words.path(text).toString();
        }
        switch (name) {
            case "providerPath" -> {
                String mark = text.startsWith("@") ? "@" : "";
                return ParameterType.split(text.substring(mark.length()), File.pathSeparator).stream()
                        .map(entry -> entry.startsWith("+")
                                ? entry
                                : words.path(entry).toString())
                        .collect(joining(File.pathSeparator, mark, ""));
            }
            case "provider" -> ParameterType.split(text, "^,;").forEach(this::checkProvider);
            case "providerPin" ->
                ParameterType.split(text, ",;").forEach(pin -> checkProvider(pin.replaceFirst("\\s*=.*", "")));
            case "hook" -> ParameterType.split(text, "^,;").forEach(this::checkRule);
            default -> {}
        }
        return text;
    }

    private void checkRule(String rule) {
        List<String> parts = List.of(rule.split("@", 2));
        names.hook(parts.getFirst());
        if (parts.size() > 1 && HookTarget.parse(parts.getLast()) instanceof HookTarget.OfProvider(String provider)) {
            checkProvider(provider);
        }
    }

    /** Parameters know a provider only by its full name. */
    private void checkProvider(String typed) {
        String lower = typed.toLowerCase(Locale.ROOT);
        String full = lower.startsWith(Names.HOOK) ? names.hook(lower) : names.provider(lower);
        if (!full.equals(lower)) {
            throw new IllegalArgumentException("in a parameter, write " + full + " for " + typed);
        }
    }

    private static Answer describe(ParameterInfo parameter, boolean briefly) {
        String text = parameter.name() + " = '" + parameter.value() + "' (" + Fields.word(parameter.source()) + ")";
        if (!briefly) {
            text += "\n" + parameter.help() + "\n" + parameter.variable() + " allows " + parameter.type()
                    + "; the default is '" + parameter.defaultValue() + "'";
        }
        return Answer.done(parameter.problem() == null ? text : text + "\n" + parameter.problem(), dataOf(parameter));
    }

    private static Map<String, @Nullable Object> dataOf(ParameterInfo parameter) {
        return new Fields()
                .with("name", parameter.name())
                .with("variable", parameter.variable())
                .with("value", parameter.value())
                .with("source", Fields.word(parameter.source()))
                .with("default", parameter.defaultValue())
                .with("type", parameter.type())
                .with("help", parameter.help())
                .with("problem", parameter.problem())
                .map();
    }
}
