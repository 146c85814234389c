package dev.weft.api;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a hook has gathered. {@link #toString} lays it out as text.
 *
 * @param notes whole sentences, such as a mistake that was found or why a figure is missing
 */
public record Report(String hook, List<Table> tables, List<String> notes) {
    public Report {
        tables = List.copyOf(tables);
        notes = List.copyOf(notes);
    }

    public boolean isEmpty() {
        return notes.isEmpty() && tables.stream().allMatch(table -> table.rows().isEmpty());
    }

    @Override
    public String toString() {
        Stream<String> filled = tables.stream()
                .filter(table -> !table.rows().isEmpty())
                .map(table -> hook + " " + table.name() + "\n" + table);
        return Stream.concat(filled, notes.stream().map(note -> hook + ": " + note))
                .collect(Collectors.joining("\n"));
    }
}
