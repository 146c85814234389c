package dev.weft.cli.perf;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class SizesTest {
    @ParameterizedTest
    @CsvSource({
        "0,0,0 B",
        "' 8 ',8,8 B",
        "100B,100,100 B",
        "4k,4096,4 KiB",
        "4 KB,4096,4 KiB",
        "1MiB,1048576,1 MiB",
        "3g,3221225472,3 GiB"
    })
    void readsSizesAsPeopleTypeThem(String typed, long bytes, String printed) {
        assertThat(new Sizes().convert(typed)).isEqualTo(bytes);
        assertThat(Sizes.format(bytes)).isEqualTo(printed);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "-1", "1.5k", "k", "65g", "99999999999999999999"})
    void refusesTheRest(String typed) {
        assertThatThrownBy(() -> new Sizes().convert(typed)).hasMessageContaining("'" + typed + "'");
    }
}
