package dev.weft.api;

/** An installed provider, and the version of its bundle. */
public record ProviderInfo(String name, String version) {}
