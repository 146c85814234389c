package dev.weft.cli.trace;

import com.google.gson.JsonElement;
import com.google.gson.JsonObject;
import com.google.gson.JsonParseException;
import com.google.gson.JsonParser;
import com.google.gson.stream.JsonReader;
import com.google.gson.stream.JsonToken;
import com.google.gson.stream.MalformedJsonException;
import java.io.EOFException;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * A Chrome trace file of the hook. Its events are read one at a time, since a file has hundreds of thousands.
 *
 * @param origin the time from which its events count, in nanoseconds since 1970
 * @param endpoints by thread id
 */
record TraceFile(Path path, long pid, long origin, Map<Long, Identity> endpoints) {
    private static final int VERSION = 1;

    /** An endpoint. Its address alone may be that of an earlier one too. */
    record Identity(String address, long opened) {}

    interface Visitor {
        void visit(long index, JsonObject event) throws IOException;
    }

    private interface Reading<T> {
        T from(JsonReader json) throws IOException;
    }

    static TraceFile open(Path path) throws IOException {
        if (!Files.isRegularFile(path) || !Files.isReadable(path)) {
            throw new IOException("cannot read " + path + ": "
                    + (!Files.exists(path)
                            ? "there is no such file"
                            : Files.isReadable(path) ? "it is not a plain file" : "permission denied"));
        }
        return read(path, json -> {
            seek(json, "otherData");
            JsonObject header = JsonParser.parseReader(json).getAsJsonObject();
            if (header.has("weftMerge")) {
                throw new JsonParseException("it is the result of a merge");
            } else if (required(header, "weftTrace").getAsInt() != VERSION) {
                throw new JsonParseException(
                        "its format has the version " + header.get("weftTrace").getAsInt());
            }
            Map<Long, Identity> endpoints = new HashMap<>();
            for (JsonElement each : required(header, "endpoints").getAsJsonArray()) {
                JsonObject endpoint = each.getAsJsonObject();
                endpoints.put(
                        required(endpoint, "tid").getAsLong(),
                        new Identity(required(endpoint, "address").getAsString(), instant(endpoint, "opened")));
            }
            return new TraceFile(path, required(header, "pid").getAsLong(), instant(header, "origin"), endpoints);
        });
    }

    static JsonElement required(JsonObject object, String key) {
        if (!object.has(key)) {
            throw new JsonParseException("'" + key + "' is missing");
        }
        return object.get(key);
    }

    void forEachEvent(Visitor visitor) throws IOException {
        read(path, json -> {
            seek(json, "traceEvents");
            json.beginArray();
            for (long index = 0; json.hasNext(); index++) {
                visitor.visit(index, JsonParser.parseReader(json).getAsJsonObject());
            }
            json.endArray();
            while (json.hasNext()) {
                json.skipValue();
            }
            json.endObject();
            return json.peek(); // fails if a second file was appended
        });
    }

    /** In nanoseconds since 1970. */
    long timeOf(JsonObject event) {
        return Math.addExact(
                origin,
                required(event, "ts")
                        .getAsBigDecimal()
                        .movePointRight(3)
                        .toBigInteger()
                        .longValueExact());
    }

    Identity endpointOf(JsonObject event) {
        long tid = required(event, "tid").getAsLong();
        return Optional.ofNullable(endpoints.get(tid))
                .orElseThrow(() -> new JsonParseException("it describes no endpoint " + tid));
    }

    private static <T> T read(Path path, Reading<T> reading) throws IOException {
        try (JsonReader json = new JsonReader(Files.newBufferedReader(path))) {
            try {
                return reading.from(json);
            } catch (JsonParseException e) {
                throw unfit(path, e.getCause() == null ? String.valueOf(e.getMessage()) : describe(e.getCause()));
            } catch (EOFException | MalformedJsonException | CharacterCodingException e) {
                throw unfit(path, describe(e));
            } catch (IllegalStateException
                    | UnsupportedOperationException
                    | NumberFormatException
                    | ArithmeticException
                    | DateTimeException _) {
                throw unfit(
                        path,
                        "it has a wrong value at " + json.getPreviousPath().replaceAll("\\p{C}", "?"));
            }
        }
    }

    private static String describe(Throwable fault) {
        return fault instanceof EOFException ? "it is cut short" : "it is not JSON";
    }

    private static IOException unfit(Path path, String reason) {
        return new IOException(path + " is no Chrome trace file of the trace hook: " + reason);
    }

    private static void seek(JsonReader json, String key) throws IOException {
        if (json.peek() == JsonToken.BEGIN_OBJECT) {
            for (json.beginObject(); json.hasNext(); json.skipValue()) {
                if (json.nextName().equals(key)) {
                    return;
                }
            }
        }
        throw new JsonParseException("'" + key + "' is missing");
    }

    private static long instant(JsonObject object, String key) {
        return Instant.EPOCH.until(Instant.parse(required(object, key).getAsString()), ChronoUnit.NANOS);
    }
}
