package dev.weft.cli.info;

import dev.weft.api.Explanation;
import dev.weft.api.Guarantee;
import dev.weft.api.Offer;
import dev.weft.api.ParameterInfo;
import dev.weft.api.ProviderInfo;
import java.util.Locale;

/** One thing that {@code weft info} lists, in both of its forms. */
record Entry(String text, Fields json) {
    static Entry of(Offer offer, boolean whole, boolean why) {
        Fields fields = whole ? OfferFields.whole(offer) : OfferFields.brief(offer);
        if ((whole || why) && !offer.attributes().withdrawn().isEmpty()) {
            fields.with(
                    "withdrawn",
                    offer.attributes().withdrawn().stream().map(Guarantee::name).toList());
        }
        if (why && !offer.remark().isEmpty()) {
            fields.with("why", offer.remark());
        }
        Fields json = new Fields().with("provider", offer.provider());
        json.plain().putAll(fields.plain());
        return new Entry(
                (whole ? "---\nfi_info:\n" : "provider: " + offer.provider() + "\n") + fields.text("    "), json);
    }

    static Entry of(Explanation.Refusal refusal) {
        return new Entry(
                "    " + refusal + "\n",
                new Fields().with("provider", refusal.provider()).with("reason", refusal.reason()));
    }

    static Entry of(ProviderInfo provider) {
        String hidden = provider.hiddenBecause();
        return new Entry(
                provider.name() + ":\n    version: " + provider.version() + "\n"
                        + (hidden == null ? "" : "    hidden: " + hidden + "\n"),
                new Fields()
                        .with("provider", provider.name())
                        .with("version", provider.version())
                        .with("kind", lower(provider.kind()))
                        .with("hidden", hidden));
    }

    /** The text can be saved and read by a shell. */
    static Entry of(ParameterInfo parameter) {
        String text = comment(parameter.variable() + ": " + parameter.type())
                + comment(parameter.help()
                        + (parameter.defaultValue().isEmpty() ? "" : " (default: " + parameter.defaultValue() + ")"));
        if (parameter.source() != ParameterInfo.Source.DEFAULT) {
            text += comment("from: " + lower(parameter.source()))
                    + (parameter.problem() == null ? "" : comment("error: " + parameter.problem()))
                    + parameter.variable() + "=" + quoted(parameter.value()) + "\n";
        }
        return new Entry(
                text + "\n",
                new Fields()
                        .with("name", parameter.name())
                        .with("property", parameter.property())
                        .with("variable", parameter.variable())
                        .with("type", parameter.type())
                        .with("help", parameter.help())
                        .with("default", parameter.defaultValue())
                        .with("value", parameter.value())
                        .with("source", lower(parameter.source()))
                        .with("error", parameter.problem()));
    }

    private static String comment(String text) {
        return "# " + text.replaceAll("\\R", "\n# ") + "\n";
    }

    private static String quoted(String value) {
        return value.matches("[\\w./:,=@+-]*") ? value : "'" + value.replace("'", "'\\''") + "'";
    }

    private static String lower(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
