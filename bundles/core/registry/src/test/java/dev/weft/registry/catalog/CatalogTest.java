package dev.weft.registry.catalog;

import static dev.weft.registry.Plugins.core;
import static dev.weft.registry.Plugins.register;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.EndpointType;
import dev.weft.api.ProviderKind;
import dev.weft.registry.Plugins;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CatalogTest {
    @Test
    void orderIsLibfabricsWithUnknownNamesLast() {
        List<String> expected = List.of(
                "efa",
                "verbs",
                "cxi",
                "psm3",
                "ucx",
                "ofi_rxm",
                "ofi_rxd",
                "shm",
                "udp",
                "tcp",
                "sockets",
                "ofi_hook_perf",
                "off_coll",
                "acme",
                "sm2");
        List<Registration> installed = expected.reversed().stream()
                .map(name -> register(core(name.toUpperCase(Locale.ROOT))))
                .toList();

        assertThat(catalog(installed, "", "").names()).isEqualTo(expected);
    }

    @Test
    void kindFollowsFromTheNameUnlessItIsAHook() {
        assertThat(Stream.of(core("tcp"), core("OFI_mrail"), core("off_coll"), new Plugins.Spy("ofi_hook_x"))
                        .map(plugin -> register(plugin).kind()))
                .containsExactly(ProviderKind.CORE, ProviderKind.UTILITY, ProviderKind.OFFLOAD, ProviderKind.HOOK);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # found in this order, as VERSION or VERSION@FOLDER | path    | pin         | the one that is visible
            1.9.0 1.10.0 1.2.0                                  | ''      | ''          | 1
            1.0.0.a 1.0.0.b 1.0.0                               | ''      | ''          | 1
            1.0.0 1.0.0                                         | ''      | ''          | 0
            1.0.0 1.0.0@/a                                      | /a      | ''          | 1
            2.0.0 1.0.0@/a                                      | /a      | ''          | 0
            1.0.0 2.0.0                                         | @       | ''          | 0
            3.0.0 2.0.0@/b 1.0.0@/a                             | @/a:/b  | ''          | 2
            1.0.0@/a 2.0.0@/a                                   | @ /a/ : | ''          | 0
            1.0.0 2.0.0 3.0.0                                   | ''      | Tcp = 2     | 1
            2.0.0.a 2.0.0.b 2.0.1                               | ''      | tcp=2.0.0   | 1
            2.0.0.a 2.0.0.b                                     | ''      | tcp=2.0.0.a | 0
            2.0.0.a 2.0.0.b                                     | ''      | tcp=2.0.0-a | 0
            1.0.0 2.0.0                                         | @       | tcp=2,shm=1 | 1
            1.0.0                                               | ''      | tcp=2       |
            """)
    void oneVersionOfANameIsVisible(String found, String path, String pin, Integer visible) {
        List<Registration> installed = Stream.of(found.split(" ", -1))
                .map(each -> each.split("@", -1))
                .map(each -> register(core("tcp"), each[0], each.length > 1 ? each[1] : null))
                .toList();
        Catalog catalog = catalog(installed.reversed(), path, pin);

        Optional<Registration> expected = Optional.ofNullable(visible).map(installed::get);
        assertThat(catalog.named("tcp")).isEqualTo(expected);
        assertThat(installed)
                .filteredOn(each -> catalog.hiddenBecause(each, ProviderFilter.NONE) == null)
                .isEqualTo(expected.stream().toList());
    }

    @Test
    void hiddenOnesSayWhy() {
        List<Registration> installed = List.of(
                register(core("tcp").following(1, 2), "3", null),
                register(core("tcp").following(1, 3), "2", null),
                register(core("TCP"), "1", null),
                register(core("udp")),
                register(new Plugins.Utility("rxm", EndpointType.CONNECTED)));
        Catalog catalog = catalog(installed, "", "udp=7");

        assertThat(installed)
                .map(each -> catalog.hiddenBecause(each, ProviderFilter.NONE))
                .containsExactly(
                        "refused: it follows API 1.2, and the oldest that works is 1.3",
                        null,
                        "hidden by version 2.0.0",
                        "version 7.0.0 is pinned",
                        "refused: a layer's name must start with ofi_ or off_");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "a;b", "^a", "a,b", "a\nb"})
    void nameThatAFilterCouldNotSayIsRefused(String name) {
        assertThatThrownBy(() -> register(core(name))).hasMessageContaining("its name is not");
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp", "tcp=one", "tcp=1=2", "tcp=1,tcp=2"})
    void malformedPinIsRefused(String pin) {
        assertThatThrownBy(() -> Pins.parse(pin)).isInstanceOf(IllegalArgumentException.class);
    }

    private static Catalog catalog(List<Registration> installed, String path, String pins) {
        return new Catalog(installed, ProviderPath.parse(path), Pins.parse(pins));
    }
}
