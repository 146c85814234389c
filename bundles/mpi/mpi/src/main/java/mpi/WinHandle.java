package mpi;

import org.jspecify.annotations.Nullable;

/** The bottom of {@link Win}. The classes between the two each hold one chapter of its methods. */
abstract class WinHandle {
    /** Null once the window is freed. */
    @Nullable
    Window core;

    WinHandle() {}

    interface Action {
        void on(Window window) throws MPIException;
    }

    interface Query<T extends @Nullable Object> {
        T of(Window window) throws MPIException;
    }

    final Window open() throws MPIException {
        Window open = core;
        if (open == null || open.comm.session.ended) {
            Session.current();
            throw new MPIException(MPI.ERR_WIN, "the window is freed");
        }
        return open;
    }

    /** Passes errors to the window's handler. */
    final <T extends @Nullable Object> T query(Query<T> query) throws MPIException {
        Window window = open();
        try {
            return query.of(window);
        } catch (MPIException | RuntimeException e) {
            throw window.comm.raise(e);
        }
    }

    final void act(Action action) throws MPIException {
        query(window -> {
            action.on(window);
            return window;
        });
    }
}
