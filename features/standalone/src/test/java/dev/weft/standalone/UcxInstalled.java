package dev.weft.standalone;

import dev.weft.api.Explanation;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Skips a class of tests where there is no UCX. They run on the one in {@code FI_UCX_LIBRARY}, or else the system's. */
final class UcxInstalled implements BeforeAllCallback {
    @Override
    public void beforeAll(ExtensionContext context) {
        Explanation found = Platform.registry().explain(Setup.UCX.hints().build());
        Platform.require(
                found.refusals().stream()
                        .noneMatch(each -> each.reason().matches(".*(is not installed|only on Linux).*")),
                "UCX, and the native fragments");
    }
}
