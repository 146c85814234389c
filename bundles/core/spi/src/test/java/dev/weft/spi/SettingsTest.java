package dev.weft.spi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weft.api.ErrorCode;
import dev.weft.api.ParameterInfo.Source;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    private static final Parameter<Long> PORT =
            new Parameter<>("tcp.portLowRange", ParameterType.wholeNumber(0, 65535), "7", "A port.");

    @ParameterizedTest
    @CsvSource({
        "1, 2, 3, 1, CONFIG_ADMIN",
        ", 2, 3, 2, SYSTEM_PROPERTY",
        ", , 3, 3, ENVIRONMENT",
        ", , , 7, DEFAULT",
        ", '', 3, 7, SYSTEM_PROPERTY"
    })
    void firstSourceWithAValueWinsAndIsKnown(
            String configured, String property, String variable, long value, Source source) {
        Settings settings = new Settings(
                only("tcp.portLowRange", configured),
                only("weft.tcp.portLowRange", property)::get,
                only("FI_TCP_PORT_LOW_RANGE", variable));

        assertThat(settings.get(PORT)).isEqualTo(value);
        assertThat(settings.describe(PORT).source()).isEqualTo(source);
    }

    @ParameterizedTest
    @ValueSource(strings = {"tcp.portLowRange", "FI_TCP_PORT_LOW_RANGE", "weft.tcp.portLowRange", "tcp.port_low_range"})
    void configAdminTakesAnyOfTheNames(String key) {
        assertThat(Settings.of(Map.of(key, 9)).get(PORT)).isEqualTo(9);
    }

    @Test
    void variablesNameWorksAsASystemProperty() {
        assertThat(new Settings(Map.of(), Map.of("FI_TCP_PORT_LOW_RANGE", "9")::get, Map.of()).get(PORT))
                .isEqualTo(9);
    }

    @ParameterizedTest
    @ValueSource(strings = {"80", " 80\r\n", "\"80\"", "' 80 '", "“80”", "\uFEFF80\u00A0", "0x50", "080", "+80"})
    void numbersReadAsMeant(String text) {
        assertThat(read(PORT.type(), text)).isEqualTo(80);
    }

    @ParameterizedTest
    @CsvSource({
        "yes, true",
        "On, true",
        "1, true",
        "\"TRUE\", true",
        "No, false",
        "off, false",
        "0, false",
        "False, false"
    })
    void switchesReadAsMeant(String text, boolean value) {
        assertThat(read(ParameterType.BOOLEAN, text)).isEqualTo(value);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TCP , shm,          | tcp,shm
            "tcp","shm"         | tcp,shm
            tcp shm             | tcp,shm
            ' ^ tcp ; ofi_rxm ' | ^tcp;ofi_rxm
            ^tcp,^shm           | ^tcp,shm
            """)
    void listsReadAsMeant(String text, String clean) {
        assertThat(read(ParameterType.NAMES, text)).hasToString(clean);
    }

    @Test
    void listFromConfigAdminMayBeAnArray() {
        Parameter<NameFilter> names = new Parameter<>("provider", ParameterType.NAMES, "", "");

        assertThat(Settings.of(Map.of("provider", new String[] {"tcp", "shm"})).get(names))
                .hasToString("tcp,shm");
    }

    @Test
    void listThatBothIncludesAndExcludesIsRefused() {
        assertThatThrownBy(() -> read(ParameterType.NAMES, "tcp,^shm"))
                .hasMessageContaining("^ in front of the whole list");
    }

    @ParameterizedTest
    @ValueSource(strings = {"eighty", "-1", "65536", "8 0", "99999999999999999999"})
    void badValueNamesTheParameterAndWhatIsAllowed(String text) {
        Settings settings = new Settings(Map.of(), _ -> null, Map.of("FI_TCP_PORT_LOW_RANGE", text));
        String reason = "FI_TCP_PORT_LOW_RANGE must be a whole number from 0 to 65535, not '" + text + "'";

        assertThatThrownBy(() -> settings.get(PORT))
                .hasMessage(reason)
                .hasFieldOrPropertyWithValue("code", ErrorCode.INVALID);
        assertThat(settings.describe(PORT).problem()).isEqualTo(reason);
    }

    private static <T> T read(ParameterType<T> type, String text) {
        return Settings.of(Map.of("it", text)).get(new Parameter<>("it", type, "0", ""));
    }

    private static Map<String, String> only(String key, String value) {
        return value == null ? Map.of() : Map.of(key, value);
    }
}
