package mpi;

/** A graph, as it was given to {@link Intracomm#createGraph}. */
public final class GraphParms {
    private final Graph graph;

    GraphParms(Graph graph) {
        this.graph = graph;
    }

    public int getIndexCount() {
        return graph.index.length;
    }

    public int getIndex(int i) {
        return graph.index[i];
    }

    public int getEdgeCount() {
        return graph.edges.length;
    }

    public int getEdge(int i) {
        return graph.edges[i];
    }
}
