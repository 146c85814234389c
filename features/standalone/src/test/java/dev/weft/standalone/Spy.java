package dev.weft.standalone;

import dev.weft.api.Domain;
import dev.weft.api.Endpoint;
import dev.weft.api.Fabric;
import dev.weft.api.Registry;
import dev.weft.api.ScalableEndpoint;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/** A real registry, with a record of the calls on it and on the fabrics, domains and endpoints that come from it. */
final class Spy {
    private static final Set<Class<?>> WATCHED =
            Set.of(Fabric.class, Domain.class, Endpoint.class, ScalableEndpoint.class);

    final Registry registry;
    private final Queue<Call> calls = new ConcurrentLinkedQueue<>();
    private final Queue<Fabric> fabrics = new ConcurrentLinkedQueue<>();
    private final Map<String, Stand> stands = new ConcurrentHashMap<>();

    record Call(String name, Object target, List<Object> arguments) {}

    /** Stands in for a method. */
    interface Stand {
        Object answer(Object[] arguments, Callable<Object> real) throws Exception;
    }

    Spy(Registry real) {
        registry = (Registry) watch(Registry.class, real);
    }

    void replace(String method, Stand stand) {
        stands.put(method, stand);
    }

    void note(String name) {
        calls.add(new Call(name, this, List.of()));
    }

    List<Call> calls(String name) {
        return calls.stream().filter(call -> call.name.equals(name)).toList();
    }

    /** The arguments of this type that calls of this name have had. */
    <T> List<T> arguments(String name, Class<T> type) {
        return calls(name).stream()
                .flatMap(call -> call.arguments.stream())
                .filter(type::isInstance)
                .map(type::cast)
                .toList();
    }

    void closeFabrics() {
        fabrics.forEach(Fabric::close);
    }

    private Object watch(Class<?> type, Object real) {
        if (real instanceof Fabric fabric) {
            fabrics.add(fabric);
        }
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, (proxy, method, given) -> {
            if (method.getName().equals("equals")) {
                return System.identityHashCode(proxy) == System.identityHashCode(given[0]);
            }
            calls.add(new Call(method.getName(), real, given == null ? List.of() : Arrays.asList(given)));
            try {
                Object result = stands.getOrDefault(method.getName(), (_, call) -> call.call())
                        .answer(given, () -> method.invoke(real, given));
                return WATCHED.contains(method.getReturnType()) ? watch(method.getReturnType(), result) : result;
            } catch (InvocationTargetException e) {
                throw e.getCause();
            }
        });
    }
}
