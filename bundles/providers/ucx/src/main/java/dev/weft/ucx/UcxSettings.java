package dev.weft.ucx;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.spi.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The variables that UCX sees while it starts. Only they reach all of its settings, and {@code ucp_config_read} takes
 * the name of a file but never opens it.
 */
final class UcxSettings {
    static final String LOOPBACK = "lo";

    private static final int LONGEST_FILE = 1 << 20;
    private static final Pattern SETTING = Pattern.compile("(UCX_\\w+)\\s*=\\s*(\\P{Cntrl}*)");

    private static final Map<String, String> DEFAULTS = Map.of(
            "UCX_KEEPALIVE_INTERVAL", "1s",
            "UCX_LOG_FILE", "stderr",
            "UCX_WARN_UNUSED_ENV_VARS", "n", // some of these concern transports that may be left out
            "UCX_ZCOPY_THRESH", "inf", // with no cache of registrations, a copy is cheaper
            "UCX_MEMTYPE_CACHE", "n",
            "UCX_VFS_ENABLE", "n"); // or a thread of it outlives the last endpoint

    private static final Map<String, String> FIXED = Map.of(
            // The hooks rewrite the code of malloc and mmap under the JVM's running threads.
            "UCX_MEM_EVENTS", "n",
            "UCX_MEM_MALLOC_HOOKS", "n",
            "UCX_MEM_MALLOC_RELOC", "n",
            "UCX_MEM_MMAP_HOOK_MODE", "none",
            "UCX_RCACHE_ENABLE", "n", // which needs them
            "UCX_MM_ERROR_HANDLING", "y", // or an endpoint that reports its peer's death may not use shared memory
            "UCX_RESOLVE_REMOTE_EP_ID", "off", // or a knock would wait as a HELLO does
            "UCX_MAX_EAGER_RAILS", "1"); // frames must stay in order

    private UcxSettings() {}

    /** Each source overrules those before it: Weft's defaults, the file, the environment, the parameters. */
    static Map<String, String> of(Settings settings, Map<String, String> environment, boolean onLoopback) {
        Map<String, String> variables = new HashMap<>(DEFAULTS);
        variables.putAll(read(settings));
        variables.keySet().removeAll(environment.keySet());
        String transports = settings.get(UcxParameters.TRANSPORTS);
        String devices = onLoopback ? LOOPBACK : settings.get(UcxParameters.DEVICES);
        if (!transports.isEmpty()) {
            variables.put("UCX_TLS", transports);
        }
        if (!devices.isEmpty()) {
            variables.put("UCX_NET_DEVICES", devices);
        }
        variables.putAll(FIXED);
        return variables;
    }

    private static Map<String, String> read(Settings settings) {
        Path file = settings.get(UcxParameters.CONFIG);
        Map<String, String> variables = new HashMap<>();
        if (file.toString().isEmpty()) {
            return variables;
        }
        String subject = settings.cite(UcxParameters.CONFIG) + " names " + file;
        List<String> lines;
        try {
            if (!Files.isRegularFile(file) || Files.size(file) > LONGEST_FILE) {
                throw new FabricException(ErrorCode.INVALID, subject + ", which is no file of at most 1 MiB");
            }
            lines = Files.readAllLines(file);
        } catch (IOException e) {
            throw new FabricException(ErrorCode.INVALID, subject + ", which cannot be read as text: " + e, e);
        }
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i)
                    .replace('\uFEFF', ' ')
                    .replaceFirst("(^|\\s)[#;].*", "")
                    .strip();
            Matcher setting = SETTING.matcher(line);
            if (setting.matches()) {
                variables.put(setting.group(1), setting.group(2));
            } else if (!line.isEmpty()) {
                throw new FabricException(
                        ErrorCode.INVALID, subject + ", whose line " + (i + 1) + " is not like UCX_NAME=value");
            }
        }
        return variables;
    }
}
