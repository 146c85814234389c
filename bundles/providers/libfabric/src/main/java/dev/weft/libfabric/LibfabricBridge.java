package dev.weft.libfabric;

import dev.weft.api.ErrorCode;
import dev.weft.api.FabricException;
import dev.weft.api.Hints;
import dev.weft.api.Offer;
import dev.weft.engine.system.SystemLibrary;
import dev.weft.spi.Bridge;
import dev.weft.spi.Parameter;
import dev.weft.spi.Provider;
import dev.weft.spi.Settings;
import java.io.File;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Stands for the providers of the installed C libfabric, and loads it when the registry asks for them. */
@Component(service = Provider.class)
public final class LibfabricBridge implements Bridge {
    static final String NAME = "libfabric";

    /** Where Linux lists the devices of verbs, efa, psm, opx and usnic, and those of cxi. */
    private static final List<String> DEVICES = List.of("/sys/class/infiniband", "/sys/class/cxi");

    private @Nullable Boolean hasHardware;
    private volatile String contents = "";

    @Override
    public String name() {
        return NAME;
    }

    @Override
    public List<Parameter<?>> parameters() {
        return Parameters.ALL;
    }

    @Override
    public boolean answersOnlyByName(Settings settings) {
        return !settings.get(Parameters.ALWAYS) && !hasHardware();
    }

    @Override
    public List<Provider> load(Settings settings) {
        Library library = Library.load(SystemLibrary.find(Library.FILE, Parameters.LIBRARY, settings));
        List<Provider> providers = library.providers().stream()
                .filter(name -> !name.startsWith("ofi_hook_") && !name.startsWith("off_"))
                .distinct()
                .<Provider>map(name -> new NativeProvider(this, library, name))
                .toList();
        contents = "libfabric " + library.version() + " has "
                + providers.stream().map(Provider::name).toList();
        return providers;
    }

    @Override
    public List<Offer> offers(Hints hints, Settings settings) {
        String state = contents.isEmpty()
                ? SystemLibrary.find(Library.FILE, Parameters.LIBRARY, settings)
                        + " is loaded only for a provider's name, on a host with fabric hardware, or with "
                        + Parameters.ALWAYS.variable()
                : "only its providers make offers: " + contents;
        throw new FabricException(ErrorCode.NO_MATCH, state);
    }

    @Override
    public boolean couldHave(String provider) {
        return !NativeProvider.hasNamesake(provider);
    }

    private synchronized boolean hasHardware() {
        if (hasHardware == null) {
            hasHardware = SharedVariables.namesProviders(System.getenv())
                    || DEVICES.stream()
                            .map(folder -> new File(folder).list())
                            .anyMatch(devices -> devices != null && devices.length > 0);
        }
        return hasHardware;
    }
}
